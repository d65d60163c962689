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

fn swapping<const A: usize, const B: usize>(world: &mut World) -> System {
    let mut query = world.query::<(&mut Value<A>, &mut Value<B>)>();
    Box::new(move |world| {
        query.iter_mut(world).for_each(|(mut a, mut b)| {
            std::mem::swap(&mut a.bypass_change_detection().0, &mut b.bypass_change_detection().0)
        })
    })
}

fn in_turn<const N: usize>(mut systems: [System; N]) -> impl FnMut(&mut World) {
    move |world| systems.iter_mut().for_each(|system| system(world))
}

fn five_sums(world: &mut World) -> f64 {
    weighted(&for_each!(N in [0 1 2 3 4] => sum_of::<N, false>(world)))
}

pub fn packed5() -> Box<dyn Workload> {
    let mut world = busy_world();
    for n in 0..1000 {
        world.spawn((start::<0>(n), start::<1>(n), start::<2>(n), start::<3>(n), start::<4>(n)));
    }
    let step = in_turn(for_each!(N in [0 1 2 3 4] => doubling::<N>(&mut world)));
    workload(world, step, five_sums)
}

pub fn simple_iter() -> Box<dyn Workload> {
    let mut world = busy_world();
    for n in 0..4000 {
        let abc = (start::<0>(n), start::<1>(n), start::<2>(n));
        match n / 1000 {
            0 => world.spawn((abc.0, abc.1)),
            1 => world.spawn(abc),
            2 => world.spawn((abc, start::<3>(n))),
            _ => world.spawn((abc, start::<4>(n))),
        };
    }
    let step = in_turn([swapping::<0, 1>(&mut world), swapping::<2, 3>(&mut world), swapping::<2, 4>(&mut world)]);
    workload(world, step, five_sums)
}

pub fn frag_iter() -> Box<dyn Workload> {
    const Z: usize = 25;
    const DATA: usize = 26;
    let mut world = busy_world();
    let sums = for_each!(N in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25] => {
        world.spawn_batch((100 * N..100 * N + 100).map(|n| (start::<N>(n), start::<DATA>(n))));
        sum_of::<N, false> as fn(&mut World) -> f64
    });
    let step = in_turn([doubling::<DATA>(&mut world), doubling::<Z>(&mut world)]);
    workload(world, step, move |world| {
        weighted(&[&sums.map(|sum| sum(world))[..], &[sum_of::<DATA, false>(world)]].concat())
    })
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
