//! The components and worlds that the workloads share.

use crate::scenario::{Random, nth_body, start_value};
use bevy_ecs::component::{ComponentId, Mutable, StorageType};
use bevy_ecs::prelude::*;

/// `N` tells types of one shape apart.
#[derive(Clone, Copy, Default)]
pub struct Of<T, const N: usize, const SPARSE: bool = false>(pub T);

impl<T: Send + Sync + 'static, const N: usize, const SPARSE: bool> Component for Of<T, N, SPARSE> {
    const STORAGE_TYPE: StorageType = if SPARSE { StorageType::SparseSet } else { StorageType::Table };
    type Mutability = Mutable;
}

pub type Value<const N: usize, const SPARSE: bool = false> = Of<i32, N, SPARSE>;
pub type Tag<const N: usize, const SPARSE: bool = false> = Of<(), N, SPARSE>;
pub type Position<const SPARSE: bool = false> = Of<[f32; 2], 0, SPARSE>;
pub type Velocity<const SPARSE: bool = false> = Of<[f32; 2], 1, SPARSE>;

/// An array of the expression's values, with the constant set to each number in turn.
macro_rules! for_each {
    ($name:ident in [$($n:literal)*] => $body:expr) => { [$({ const $name: usize = $n; $body }),*] };
}

/// A world that has met 40 other component types, each held by an entity.
pub fn busy_world() -> World {
    let mut world = World::new();
    for_each!(N in [10 11 12 13 14 15 16 17] => {
        world.spawn(Of::<[u8; 0], N>::default());
        world.spawn(Of::<[u8; 1], N>::default());
        world.spawn(Of::<[i16; 2], N>::default());
        world.spawn(Of::<[f32; 3], N>::default());
        world.spawn(Of::<[f64; 4], N>::default());
    });
    world
}

/// Tags for the extra queries, and the one entity that holds them.
pub fn held_tags(world: &mut World, count: usize) -> Vec<ComponentId> {
    let mut holder = world.spawn_empty();
    let tags = for_each!(N in [
        100 101 102 103 104 105 106 107 108 109 110 111 112 113 114 115 116 117 118 119 120 121 122 123 124
        125 126 127 128 129 130 131 132 133 134 135 136 137 138 139 140 141 142 143 144 145 146 147 148 149
    ] => holder.insert(Tag::<N>::default()).world().component_id::<Tag<N>>().unwrap());
    tags[..count].to_vec()
}

pub fn start<const N: usize>(entity: usize) -> Value<N> {
    Of(start_value(entity, N))
}

pub fn sum_of<const N: usize, const SPARSE: bool>(world: &mut World) -> f64 {
    world.query::<&Value<N, SPARSE>>().iter(world).map(|value| value.0 as f64).sum()
}

pub fn body<const SPARSE: bool>([x, y, vx, vy]: [f32; 4]) -> (Position<SPARSE>, Velocity<SPARSE>) {
    (Of([x, y]), Of([vx, vy]))
}

pub fn moving_world(count: usize, churned: bool) -> World {
    let mut world = busy_world();
    let mut random = Random(1);
    let mut spawned = 0;
    let mut spawn = |world: &mut World, random: &mut Random| {
        let parts = body::<false>(nth_body(spawned));
        spawned += 1;
        if !churned || random.below(2) == 0 { world.spawn(parts).id() } else { world.spawn(parts.0).id() }
    };
    let mut entities: Vec<Entity> = (0..count).map(|_| spawn(&mut world, &mut random)).collect();
    for _ in 0..if churned { 50 } else { 0 } {
        random.pick_to_front(&mut entities, count / 5);
        let replaced = &mut entities[..count / 5];
        replaced.iter().for_each(|&entity| _ = world.despawn(entity));
        replaced.fill_with(|| spawn(&mut world, &mut random));
    }
    world
}

/// Sums all four fields of the entities that have them.
pub fn body_summer<const SPARSE: bool>(world: &mut World) -> impl FnMut(&World) -> f64 + use<SPARSE> {
    let mut bodies = world.query::<(&Position<SPARSE>, &Velocity<SPARSE>)>();
    move |world| bodies.iter(world).fold(0.0, |sum, (Of([x, y]), Of([vx, vy]))| sum + (x + y + vx + vy) as f64)
}

/// The kth entity of a wave.
pub fn wave_body<const SPARSE: bool>(k: usize) -> (Position<SPARSE>, Velocity<SPARSE>) {
    body([k as f32 * 0.5, 1.5, 0.25, (k & 7) as f32])
}

pub fn count_of<C: Component>(world: &mut World) -> f64 {
    world.query::<&C>().iter(world).count() as f64
}
