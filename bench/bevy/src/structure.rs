//! One call per entity, made on the world itself, which is faster than through commands. A query borrows the world,
//! so its matches go into a reused list first.

use crate::scenario::{Workload, weighted, workload};
use crate::worlds::*;
use bevy_ecs::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

type A = Value<0>;

fn cycling_world() -> (World, Vec<Entity>) {
    let mut world = busy_world();
    let entities = (0..1000).map(|n| world.spawn(start::<0>(n)).id()).collect();
    (world, entities)
}

/// With `for_each`, which Bevy runs table by table.
pub fn refill<T>(list: &mut Vec<T>, items: impl Iterator<Item = T>) {
    list.clear();
    items.for_each(|item| list.push(item));
}

pub fn entity_cycle<const SPARSE: bool>() -> Box<dyn Workload> {
    let (mut world, _) = cycling_world();
    let (mut with_a, mut with_b) = (world.query::<&A>(), world.query::<(Entity, &Value<1, SPARSE>)>());
    let (mut values, mut spawned) = (Vec::new(), Vec::new());
    let step = move |(world, total): &mut (World, i32)| {
        refill(&mut values, with_a.iter(world).map(|a| a.0));
        for &value in &values {
            world.spawn(Of::<i32, 1, SPARSE>(value));
        }
        refill(&mut spawned, with_b.iter(world).map(|(entity, b)| (entity, b.0)));
        for &(entity, value) in spawned.iter().rev() {
            *total = total.wrapping_add(value);
            world.despawn(entity);
        }
    };
    workload((world, 0), step, |(world, total)| weighted(&[*total as f64, count_of::<Value<1, SPARSE>>(world)]))
}

pub fn add_remove<const SPARSE: bool>(watcher_count: usize) -> Box<dyn Workload> {
    let (mut world, _) = cycling_world();
    let mut with_a = world.query_filtered::<Entity, With<A>>();
    let mut with_b = world.query_filtered::<Entity, With<Tag<1, SPARSE>>>();
    let mut watchers = vec![world.query_filtered::<(), With<Tag<1, SPARSE>>>()];
    for (k, tag) in held_tags(&mut world, watcher_count).into_iter().enumerate() {
        let mut builder = QueryBuilder::<(), With<Tag<1, SPARSE>>>::new(&mut world);
        watchers.push(if k % 2 == 0 { builder.without_id(tag) } else { builder.with_id(tag) }.build());
    }
    // `len` adds up the sizes of archetypes.
    let mut count_all = move |world: &World| watchers.iter_mut().map(|query| query.iter(world).len() as i32).sum();
    let mut entities = Vec::new();
    let step = move |(world, total): &mut (World, i32)| {
        refill(&mut entities, with_a.iter(world));
        for &entity in entities.iter().rev() {
            world.entity_mut(entity).insert(Tag::<1, SPARSE>::default());
        }
        *total = total.wrapping_add(count_all(world));
        refill(&mut entities, with_b.iter(world));
        for &entity in entities.iter().rev() {
            world.entity_mut(entity).remove::<Tag<1, SPARSE>>();
        }
        *total = total.wrapping_add(count_all(world));
    };
    workload((world, 0), step, |(_, total)| *total as f64)
}

/// A hook is a plain function, so it counts in these. A load and a store are as cheap as a plain increment.
static CALLS: [AtomicUsize; 2] = [AtomicUsize::new(0), AtomicUsize::new(0)];

pub fn count_hook_calls<C: Component>(world: &mut World) {
    world
        .register_component_hooks::<C>()
        .on_add(|_, _| CALLS[0].store(CALLS[0].load(Relaxed) + 1, Relaxed))
        .on_remove(|_, _| CALLS[1].store(CALLS[1].load(Relaxed) + 1, Relaxed));
}

/// Adds and removes.
pub fn hook_calls() -> [f64; 2] {
    [0, 1].map(|k| CALLS[k].load(Relaxed) as f64)
}

pub fn hooks_cycle<const SPARSE: bool>() -> Box<dyn Workload> {
    let mut state = cycling_world();
    count_hook_calls::<Value<1, SPARSE>>(&mut state.0);
    let add = |(world, entities): &mut (World, Vec<Entity>)| {
        for (k, &entity) in entities.iter().enumerate() {
            world.entity_mut(entity).insert(Of::<i32, 1, SPARSE>(k as i32));
        }
    };
    let remove = |(world, entities): &mut (World, Vec<Entity>)| {
        for &entity in entities.iter() {
            world.entity_mut(entity).remove::<Value<1, SPARSE>>();
        }
    };
    let step = move |state: &mut _| {
        add(state);
        remove(state);
    };
    workload(state, step, move |state| {
        add(state);
        let [added, removed] = hook_calls();
        let checksum = weighted(&[added, removed, sum_of::<1, SPARSE>(&mut state.0)]);
        remove(state);
        checksum
    })
}

pub fn spawn_despawn<const SPARSE: bool>(count: usize) -> Box<dyn Workload> {
    let mut world = busy_world();
    let mut sum = body_summer::<SPARSE>(&mut world);
    let mut bodies = world.query_filtered::<Entity, (With<Position<SPARSE>>, With<Velocity<SPARSE>>)>();
    let mut entities = Vec::new();
    let step = move |(world, total): &mut (World, f64)| {
        for k in 0..count {
            world.spawn(wave_body::<SPARSE>(k));
        }
        *total += sum(world);
        refill(&mut entities, bodies.iter(world));
        for &entity in entities.iter().rev() {
            world.despawn(entity);
        }
    };
    workload((world, 0.0), step, |(world, total)| weighted(&[*total, count_of::<Position<SPARSE>>(world)]))
}
