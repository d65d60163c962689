//! Loops over tables. They bypass change detection, as a write to one of our columns does.

use crate::for_each;
use crate::scenario::{DT, Workload, weighted, workload};
use crate::worlds::*;
use bevy_ecs::prelude::*;

type System = Box<dyn FnMut(&mut World)>;

fn doubling<const N: usize>(world: &mut World) -> System {
    let mut query = world.query::<&mut Value<N>>();
    Box::new(move |world| query.iter_mut(world).for_each(|mut value| value.bypass_change_detection().0 <<= 1))
}

fn five_sums(world: &mut World) -> f64 {
    weighted(&for_each!(N in [0 1 2 3 4] => sum_of::<N, false>(world)))
}

pub fn packed5() -> Box<dyn Workload> {
    let mut world = busy_world();
    for n in 0..1000 {
        world.spawn((start::<0>(n), start::<1>(n), start::<2>(n), start::<3>(n), start::<4>(n)));
    }
    let mut systems = for_each!(N in [0 1 2 3 4] => doubling::<N>(&mut world));
    let step = move |world: &mut World| systems.iter_mut().for_each(|system| system(world));
    workload(world, step, five_sums)
}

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
