//! Hooks and observers: each writes what it sees to the trace, then runs its steps.

use crate::components::*;
use crate::differences::{bubbles_for_ever, outlived_its_entity, take_turn};
use crate::program::{Kind, Signal, Step};
use crate::state::{Listener, log, name, program, state};
use crate::steps::{Scope, run_deferred};
use crate::view::{count, entity_count, show};
use bevy_ecs::{
    event::EntityComponentsTrigger, lifecycle::HookContext, prelude::*, relationship::Relationship,
    world::DeferredWorld,
};

#[derive(Event)]
pub struct Ping(pub u32);

#[derive(EntityEvent)]
pub struct Poke {
    pub entity: Entity,
    pub value: u32,
}

#[derive(EntityEvent)]
#[entity_event(propagate = &'static R, auto_propagate)]
pub struct Bubble<R: Relationship> {
    pub entity: Entity,
    pub value: u32,
    pub hops: usize,
    pub link: std::marker::PhantomData<R>,
}

fn react(world: &mut DeferredWorld, steps: &'static [Step], scope: &mut Scope) {
    if !steps.is_empty() && state(|s| s.fuel > 0) {
        state(|s| s.fuel -= 1);
        steps.iter().for_each(|step| run_deferred(world, step, scope));
    }
}

fn hear_phase(mut world: DeferredWorld, title: String, kind: Option<Kind>, entity: Entity, steps: &'static [Step]) {
    let component = kind.map(|kind| format!(" {kind:?}*{}", count(&world, id_of(&world, kind)))).unwrap_or_default();
    log(format!("{title}{component} {} of {}", show(&world, entity), entity_count(&world)));
    react(&mut world, steps, &mut Scope::of(Some(entity)));
}

fn run_hook(world: DeferredWorld, context: HookContext, on: Signal) {
    let is_this = |kind| id_of(&world, kind) == context.component_id;
    let hook = program().hooks.iter().find(|hook| hook.on == on && is_this(hook.component)).unwrap();
    hear_phase(world, format!("hook {on:?}"), Some(hook.component), context.entity, &hook.steps);
}

pub fn register_hook(world: &mut World, kind: Kind, on: Signal) {
    let hooks = with_type!(kind, T => world.register_component_hooks::<T>());
    match on {
        Signal::Add => hooks.on_add(|world, context| run_hook(world, context, Signal::Add)),
        Signal::Insert => hooks.on_insert(|world, context| run_hook(world, context, Signal::Insert)),
        Signal::Replace => hooks.on_replace(|world, context| run_hook(world, context, Signal::Replace)),
        Signal::Remove => hooks.on_remove(|world, context| run_hook(world, context, Signal::Remove)),
        Signal::Despawn => hooks.on_despawn(|world, context| run_hook(world, context, Signal::Despawn)),
        _ => panic!("{on:?} is not a phase"),
    };
}

fn phase_observer<E>(me: Listener) -> Observer
where
    E: EntityEvent + for<'a> Event<Trigger<'a> = EntityComponentsTrigger<'a>>,
{
    Observer::new(move |on: On<E>, world: DeferredWorld| {
        let first_match = |listener: &Listener| {
            let watched = |&id| listener.components.iter().copied().find(|&kind| id_of(&world, kind) == id);
            on.trigger().components.iter().find_map(watched)
        };
        let kind = first_match(&me);
        let turn = take_turn(me, |peer| match kind {
            Some(_) => first_match(peer) == kind,
            None => peer.components.is_empty(),
        });
        hear_phase(world, title(turn), kind, on.event().event_target(), turn.steps);
    })
}

fn title(listener: Listener) -> String {
    let scope = listener.scope.map(|entity| format!("@{}", name(entity))).unwrap_or_default();
    format!("observer {}/{}{scope} {:?}", listener.number, listener.components.len(), listener.on)
}

/// `path` is the current hop and the origin. True if the observer stopped the event.
fn hear_event(mut world: DeferredWorld, me: Listener, value: &mut u32, path: Option<(Entity, Entity)>) -> bool {
    if outlived_its_entity(&world, me) {
        return false;
    }
    let turn = take_turn(me, |_| true);
    let place = path.map(|(hop, origin)| format!(" at {} from {}", show(&world, hop), name(origin)));
    log(format!("{}:{value}{}", title(turn), place.unwrap_or_default()));
    let mut scope = Scope { value: *value, ..Scope::of(path.map(|(hop, _)| hop)) };
    react(&mut world, turn.steps, &mut scope);
    *value = scope.value;
    scope.stopped
}

fn bubble_observer<R: Relationship>(me: Listener) -> Observer {
    Observer::new(move |mut on: On<Bubble<R>>, world: DeferredWorld| {
        let path = (on.entity, on.original_event_target());
        if hear_event(world, me, &mut on.value, Some(path)) {
            on.propagate(false);
        }
    })
}

pub fn limit_hops<R: Relationship>(mut on: On<Bubble<R>>) {
    on.hops += 1;
    if bubbles_for_ever(on.hops) {
        on.propagate(false);
    }
}

pub fn observe(
    world: &mut World,
    on: Signal,
    components: &'static [Kind],
    scope: Option<Entity>,
    steps: &'static [Step],
) {
    let number = state(|s| s.attached);
    let me = Listener { number, observer: world.spawn_empty().id(), on, components, scope, steps };
    state(|s| {
        s.attached += 1;
        s.listeners.push(me);
    });
    let observer = match on {
        Signal::Add => phase_observer::<Add>(me),
        Signal::Insert => phase_observer::<Insert>(me),
        Signal::Replace => phase_observer::<Replace>(me),
        Signal::Remove => phase_observer::<Remove>(me),
        Signal::Despawn => phase_observer::<Despawn>(me),
        Signal::Ping => Observer::new(move |mut on: On<Ping>, world: DeferredWorld| {
            hear_event(world, me, &mut on.0, None);
        }),
        Signal::Poke => Observer::new(move |mut on: On<Poke>, world: DeferredWorld| {
            let path = (on.entity, on.entity);
            hear_event(world, me, &mut on.value, Some(path));
        }),
        Signal::Hit => bubble_observer::<ChildOf>(me),
        Signal::Gossip => bubble_observer::<Likes>(me),
    };
    let observer = observer.with_components(components.iter().map(|&kind| id_of(world, kind))).with_entities(scope);
    world.entity_mut(me.observer).insert(observer);
}

pub fn detach(world: &mut World, number: usize) {
    if let Some(listener) = state(|s| s.listeners.extract_if(.., |listener| listener.number == number).next()) {
        world.try_despawn(listener.observer).ok();
    }
}
