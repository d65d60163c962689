//! `spawn_batch` and `insert_batch`. Bevy has no call that despawns or removes many.

use crate::scenario::{Random, Workload, nth_body, weighted, workload};
use crate::structure::{count_hook_calls, hook_calls, refill};
use crate::worlds::*;
use bevy_ecs::prelude::*;

const BATCH: usize = 100_000;
const TAGGED_WORLD: usize = 20_000;

pub fn batch<const SPARSE: bool>(setting: &str) -> Box<dyn Workload> {
    let mut world = busy_world();
    if setting == "hooked" {
        count_hook_calls::<Velocity<SPARSE>>(&mut world);
    }
    let gone = if setting == "churned" { BATCH } else { 0 };
    let mut entities: Vec<Entity> = (0..BATCH + gone).map(|n| world.spawn(body::<SPARSE>(nth_body(n))).id()).collect();
    Random(3).pick_to_front(&mut entities, gone);
    entities[..gone].iter().for_each(|&entity| _ = world.despawn(entity));

    let mut sum = body_summer::<SPARSE>(&mut world);
    let step = move |(world, total): &mut (World, f64)| {
        refill(&mut entities, world.spawn_batch((0..BATCH).map(wave_body::<SPARSE>)));
        *total += sum(world);
        for &entity in entities.iter().rev() {
            world.despawn(entity);
        }
    };
    workload((world, 0.0), step, |(world, total)| {
        let [added, removed] = hook_calls();
        weighted(&[*total, count_of::<Position<SPARSE>>(world), added, removed])
    })
}

pub fn tag_all<const SPARSE: bool>() -> Box<dyn Workload> {
    let mut world = moving_world(TAGGED_WORLD, true);
    let mut movers = world.query_filtered::<Entity, (With<Position>, With<Velocity>)>();
    let mut tagged = world.query_filtered::<Entity, With<Tag<1, SPARSE>>>();
    let mut entities = Vec::new();
    let step = move |(world, total): &mut (World, i32)| {
        refill(&mut entities, movers.iter(world));
        world.insert_batch(entities.iter().rev().map(|&entity| (entity, Tag::<1, SPARSE>::default())));
        refill(&mut entities, tagged.iter(world));
        *total = total.wrapping_add(entities.len() as i32);
        for &entity in entities.iter().rev() {
            world.entity_mut(entity).remove::<Tag<1, SPARSE>>();
        }
    };
    workload((world, 0), step, |(world, total)| weighted(&[*total as f64, count_of::<Tag<1, SPARSE>>(world)]))
}
