//! A grid over the field, packed by cell with a counting sort, as bench/army/grid.ts.

use bevy_ecs::prelude::*;
use std::marker::PhantomData;

/// Of the entities that have `Member`.
#[derive(Resource)]
pub struct Grid<Member: Component> {
    columns: usize,
    rows: usize,
    per_cell: f32,
    starts: Vec<u32>,
    unsorted: Vec<(u32, Entity, [f32; 2])>,
    pub points: Vec<[f32; 2]>,
    pub entities: Vec<Entity>,
    member: PhantomData<Member>,
}

impl<Member: Component> Grid<Member> {
    pub fn new(width: f32, depth: f32, cell: f32) -> Self {
        let [columns, rows] = [width, depth].map(|half| ((2.0 * half + 128.0) / cell).ceil() as usize + 2);
        let (starts, per_cell) = (vec![0; columns * rows + 1], 1.0 / cell);
        Grid {
            columns,
            rows,
            per_cell,
            starts,
            unsorted: vec![],
            points: vec![],
            entities: vec![],
            member: PhantomData,
        }
    }

    fn cell_at(&self, [x, y]: [f32; 2]) -> usize {
        let along = |at: f32, cells: usize| ((at * self.per_cell) + (cells as i32 as f32) / 2.0) as i32;
        let inside = |at: f32, cells: usize| along(at, cells).max(1).min(cells as i32 - 2) as usize;
        inside(y, self.rows) * self.columns + inside(x, self.columns)
    }

    pub fn fill(&mut self, members: impl Iterator<Item = (Entity, [f32; 2])>) {
        self.starts.fill(0);
        self.unsorted.clear();
        members.for_each(|(entity, point)| {
            let cell = self.cell_at(point);
            self.starts[cell] += 1;
            self.unsorted.push((cell as u32, entity, point));
        });
        self.starts.iter_mut().fold(0, |before, start| {
            *start += before;
            *start
        });
        self.points.resize(self.unsorted.len(), [0.0; 2]);
        self.entities.resize(self.unsorted.len(), Entity::PLACEHOLDER);
        for &(cell, entity, point) in &self.unsorted {
            self.starts[cell as usize] -= 1;
            let row = self.starts[cell as usize] as usize;
            (self.points[row], self.entities[row]) = (point, entity);
        }
    }

    /// The three runs of `points` that hold the nine cells around a point.
    pub fn around(&self, point: [f32; 2]) -> [std::ops::Range<usize>; 3] {
        let middle = self.cell_at(point);
        [middle - self.columns, middle, middle + self.columns]
            .map(|cell| self.starts[cell - 1] as usize..self.starts[cell + 2] as usize)
    }
}
