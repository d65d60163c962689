//! Loops over tables. They bypass change detection, as a write to one of our columns does.

use crate::scenario::{DT, Workload, weighted, workload};
use crate::worlds::*;
use bevy_ecs::prelude::*;

pub fn movement(count: usize, churned: bool) -> Box<dyn Workload> {
    let mut world = moving_world(count, churned);
    let mut movers = world.query::<(&mut Position, &Velocity)>();
    let step = move |world: &mut World| {
        movers.iter_mut(world).for_each(|(mut position, &Of([vx, vy]))| {
            let Of([x, y]) = position.bypass_change_detection();
            *x += vx * DT;
            *y += vy * DT;
        })
    };
    workload(world, step, |world| {
        let [x, y] = [0, 1].map(|axis| world.query::<&Position>().iter(world).map(|at| at.0[axis] as f64).sum());
        weighted(&[x, y, count_of::<Position>(world)])
    })
}
