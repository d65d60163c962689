//! Allowances for hookwright's deliberate differences from Bevy. `docs/bevy.md` lists them, with those in `steps.rs`.

use crate::components::*;
use crate::program::Kind;
use crate::state::{Listener, state};
use crate::view::is_alive;
use bevy_ecs::{error::DefaultErrorHandler, prelude::*, world::DeferredWorld};

/// On every entity of a program and in no trace. Bevy runs an observer that names no component only if the entity
/// has a component that another observer names. This is that component.
#[derive(Component)]
pub struct Subject;

/// Bevy panics on a component listed twice. Here it keeps its first place and its last value.
pub fn merge_repeats(values: Values) -> Values {
    let mut merged = Values::new();
    for (kind, value) in values {
        match merged.iter_mut().find(|(known, _)| *known == kind) {
            Some(first) => first.1 = value,
            None => merged.push((kind, value)),
        }
    }
    merged
}

/// Bevy orders the observers of one group by hash. So when Bevy calls one of a group, the script that runs is that of
/// the group's next observer in attach order. Bevy still decides which groups fire, in what order, and how many times.
pub fn take_turn(called: Listener, in_group: impl Fn(&Listener) -> bool) -> Listener {
    state(|s| {
        if s.turns.is_empty() {
            let peers = s.listeners.iter().filter(|peer| peer.on == called.on && peer.scope == called.scope);
            s.turns.extend(peers.filter(|peer| in_group(peer)));
        }
        let turn = s.turns.pop_front().expect("an observer is in its own group");
        assert!(turn.on == called.on && turn.scope == called.scope && in_group(&turn), "Bevy split a group");
        turn
    })
}

/// Bevy's observer is an entity, despawned by a queued command some time after the entity that it watches.
/// Here it goes together with that entity.
pub fn outlived_its_entity(world: &World, listener: Listener) -> bool {
    listener.scope.is_some_and(|scope| !is_alive(world, scope))
}

/// From here on the two are meant to differ, and Bevy has no answer to compare with.
fn refuse_step(reason: &'static str) {
    state(|s| s.refusal = s.refusal.or(Some((s.step, reason))));
}

/// Bevy bubbles round a cycle for ever. A walk with more hops than there are entities is in one.
pub fn bubbles_for_ever(hops: usize) -> bool {
    let endless = hops > state(|s| s.handles.len());
    if endless {
        refuse_step("an event bubbles round a cycle");
    }
    endless
}

pub fn install(world: &mut World) {
    world.register_component::<Subject>();
    world.add_observer(|_: On<Despawn, Subject>| {});
    // A program's own commands are of the `try_` kind, so only a queued append to a backlink can fail.
    world.insert_resource(DefaultErrorHandler(|_, _| refuse_step("a link's target is absent when its turn comes")));
    watch_links::<ChildOf>(world, Kind::ChildOf);
    watch_links::<Likes>(world, Kind::Likes);
}

/// These observers only read. They find parent cycles, and links that go before their queued append has run, which
/// Bevy then lists all the same.
fn watch_links<R: bevy_ecs::relationship::Relationship>(world: &mut World, link: Kind) {
    world.add_observer(move |on: On<Insert, R>, world: DeferredWorld| {
        let target = target_of(&world, on.entity, link).unwrap();
        if target == on.entity || !is_alive(&world, target) {
            return;
        }
        state(|s| s.linking.push((on.entity, link)));
        let ancestors = std::iter::successors(Some(target), |&entity| target_of(&world, entity, link));
        if link == Kind::ChildOf && ancestors.take(state(|s| s.handles.len())).any(|entity| entity == on.entity) {
            refuse_step("a link closes a parent cycle");
        }
    });
    world.add_observer(move |on: On<Replace, R>, world: DeferredWorld| {
        let target = target_of(&world, on.entity, link).unwrap();
        let listed = sources_of(&world, target, link).is_some_and(|sources| sources.contains(&on.entity));
        if settle(on.entity, link) && !listed {
            refuse_step("a link goes before its turn comes");
        }
    });
    world.add_observer(move |on: On<Replace, R::RelationshipTarget>, world: DeferredWorld| {
        for source in sources_of(&world, on.entity, link).unwrap() {
            settle(source, link);
        }
    });
}

/// True if the link was on the list.
fn settle(source: Entity, link: Kind) -> bool {
    state(|s| s.linking.extract_if(.., |entry| *entry == (source, link)).count() > 0)
}
