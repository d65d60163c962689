//! What a trace says of the world. `../../view.ts` writes the same text.

use crate::components::*;
use crate::differences::Subject;
use crate::program::Kind;
use crate::state::{name, state};
use bevy_ecs::{component::ComponentId, prelude::*};

pub fn is_alive(world: &World, entity: Entity) -> bool {
    world.get_entity(entity).is_ok()
}

pub fn living(world: &World) -> Vec<Entity> {
    state(|s| s.handles.iter().copied().filter(|&entity| is_alive(world, entity)).collect())
}

pub fn count(world: &World, id: ComponentId) -> u32 {
    world.archetypes().iter().filter(|archetype| archetype.contains(id)).map(|archetype| archetype.len()).sum()
}

pub fn entity_count(world: &World) -> u32 {
    count(world, world.component_id::<Subject>().unwrap())
}

pub fn show_value(&(kind, value): &(Kind, Value)) -> String {
    match value {
        _ if kind == Kind::Tag => "Tag".into(),
        Value::Number(number) => format!("{kind:?}:{number}"),
        Value::Target(target) => format!("{kind:?}:{}", name(target)),
    }
}

fn show_list(entities: Vec<Entity>) -> String {
    format!("[{}]", entities.into_iter().map(name).collect::<Vec<_>>().join(","))
}

fn show_component(world: &World, entity: Entity, kind: Kind) -> Option<String> {
    let number = |number| show_value(&(kind, Value::Number(number)));
    let backlink = |link| sources_of(world, entity, link).map(|list| format!("{kind:?}:{}", show_list(list)));
    match kind {
        Kind::Tag => world.get::<Plain<0>>(entity).map(|plain| number(plain.0)),
        Kind::A => world.get::<Plain<1>>(entity).map(|plain| number(plain.0)),
        Kind::B => world.get::<Plain<2>>(entity).map(|plain| number(plain.0)),
        Kind::C => world.get::<Plain<3>>(entity).map(|plain| number(plain.0)),
        Kind::D => world.get::<Plain<4>>(entity).map(|plain| number(plain.0)),
        Kind::Children => backlink(Kind::ChildOf),
        Kind::LikedBy => backlink(Kind::Likes),
        Kind::ChildOf | Kind::Likes => target_of(world, entity, kind).map(|target| {
            let link = show_value(&(kind, Value::Target(target)));
            link + &sources_of(world, target, kind).map(show_list).unwrap_or_default()
        }),
    }
}

pub fn show(world: &World, entity: Entity) -> String {
    let label = name(entity);
    if !is_alive(world, entity) {
        return label + "(absent)";
    }
    let held: Vec<_> = Kind::ALL.into_iter().filter_map(|kind| show_component(world, entity, kind)).collect();
    format!("{label}{{{}}}", held.join(" "))
}

pub fn show_world(world: &World) -> String {
    let entities: String = living(world).into_iter().map(|entity| format!(" {}", show(world, entity))).collect();
    format!("world {}{entities}", entity_count(world))
}
