//! Runs one step of a program, as a direct call or as a command. `../../interpret.ts` is its twin.

use crate::callbacks::{Bubble, Ping, Poke, detach, observe};
use crate::components::*;
use crate::differences::{Subject, merge_repeats};
use crate::program::{Kind, Op, Relative, Signal, Step, Who};
use crate::state::{log, name, state};
use crate::view::{is_alive, living, show, show_value};
use bevy_ecs::{
    prelude::*,
    world::{CommandQueue, DeferredWorld},
};
use std::marker::PhantomData;

/// The entity that a callback is about, and the event that it may change.
pub struct Scope {
    pub this: Option<Entity>,
    pub value: u32,
    pub stopped: bool,
}

impl Scope {
    pub fn of(this: Option<Entity>) -> Self {
        Self { this, value: 0, stopped: false }
    }
}

/// A step with its entities looked up.
struct Call {
    op: &'static Op,
    this: Option<Entity>,
    entity: Option<Entity>,
    values: Values,
}

fn find(world: &World, who: Who, this: Option<Entity>) -> Option<Entity> {
    match who {
        Who::Relative(Relative::This) => this,
        Who::Relative(Relative::Parent) => target_of(world, this?, Kind::ChildOf),
        Who::Relative(Relative::Child) => sources_of(world, this?, Kind::ChildOf)?.first().copied(),
        Who::Index(index) if index < 0 => state(|s| s.handles.iter().rev().nth((-index - 1) as usize).copied()),
        Who::Index(index) => living(world).into_iter().cycle().nth(index as usize),
    }
}

/// Logs the step. Gives nothing if it names an entity that cannot be found.
fn prepare(world: &World, step: &'static Step, this: Option<Entity>) -> Option<Call> {
    let entity = match step.entity {
        Some(who) => Some(find(world, who, this)?),
        None => None,
    };
    let mut values = Values::new();
    for part in step.op.parts() {
        let value = match part.target {
            Some(who) => Value::Target(find(world, who, this)?),
            None => Value::Number(part.value),
        };
        values.push((part.component, value));
    }
    let mut words = vec![if step.queued { "  queue" } else { "  do" }.to_string(), step.op.describe()];
    words.extend(values.iter().map(show_value));
    words.extend(entity.map(|entity| format!("on {}", show(world, entity))));
    log(words.join(" "));
    Some(Call { op: &step.op, this, entity, values: merge_repeats(values) })
}

fn kinds(values: &Values) -> Vec<Kind> {
    values.iter().map(|(kind, _)| *kind).collect()
}

/// `World` and `Commands` both have a `trigger`, and share no trait.
macro_rules! trigger {
    ($on:expr, $event:expr, $value:expr, $target:expr) => {
        match ($event, $value, $target) {
            (Signal::Ping, value, _) => $on.trigger(Ping(value)),
            (Signal::Poke, value, Some(entity)) => $on.trigger(Poke { entity, value }),
            (Signal::Hit, value, Some(entity)) => {
                $on.trigger(Bubble::<ChildOf> { entity, value, hops: 0, link: PhantomData })
            }
            (Signal::Gossip, value, Some(entity)) => {
                $on.trigger(Bubble::<Likes> { entity, value, hops: 0, link: PhantomData })
            }
            (event, ..) => panic!("{event:?} is not an event, or needs a target"),
        }
    };
}

/// The `try_` commands skip a dead entity, where the plain ones panic.
fn queue(mut commands: Commands, Call { op, this, entity, values }: Call) {
    if let Op::Trigger { event, value } = *op {
        return trigger!(commands, event, value, entity);
    }
    match (op, entity.map(|entity| commands.entity(entity))) {
        (Op::Insert { .. }, Some(mut entity)) => {
            with_shape!(kinds(&values), N => entity.try_insert(Shape::<N>(values)));
        }
        (Op::InsertIfNew { .. }, Some(mut entity)) => {
            with_shape!(kinds(&values), N => entity.try_insert_if_new(Shape::<N>(values)));
        }
        (Op::Remove { components }, Some(mut entity)) => {
            with_shape!(components.clone(), N => entity.try_remove::<Shape<N>>());
        }
        (Op::Despawn, Some(mut entity)) => entity.try_despawn(),
        (Op::Spawn { .. }, _) => {
            let reserved = with_shape!(kinds(&values), N => commands.spawn((Shape::<N>(values), Subject)).id());
            log(format!("  reserved {}", name(reserved)));
        }
        (Op::Run { steps }, _) => commands.queue(move |world: &mut World| {
            log("run".into());
            let mut buffer = CommandQueue::default();
            steps.iter().for_each(|step| run_direct(world, &mut buffer, step, this));
            world.commands().append(&mut buffer);
        }),
        _ => panic!("{} cannot be queued", op.describe()),
    }
}

fn set(world: &mut DeferredWorld, entity: Entity, kind: Kind, value: u32) {
    match kind {
        Kind::A => world.get_mut::<Plain<1>>(entity).map(|mut plain| plain.0 = value),
        Kind::B => world.get_mut::<Plain<2>>(entity).map(|mut plain| plain.0 = value),
        Kind::C => world.get_mut::<Plain<3>>(entity).map(|mut plain| plain.0 = value),
        Kind::D => world.get_mut::<Plain<4>>(entity).map(|mut plain| plain.0 = value),
        _ => panic!("{kind:?} has no value to set"),
    };
}

/// A step of a hook or an observer.
pub fn run_deferred(world: &mut DeferredWorld, step: &'static Step, scope: &mut Scope) {
    let Some(call) = prepare(world, step, scope.this) else { return };
    match step.op {
        Op::Set { component, value } => set(world, call.entity.unwrap(), component, value),
        Op::Bump => scope.value += 1,
        Op::Stop => scope.stopped = true,
        _ => queue(world.commands(), call),
    }
}

/// A step that has the whole world. What it queues waits in `buffer`, as a system's commands do.
pub fn run_direct(world: &mut World, buffer: &mut CommandQueue, step: &'static Step, this: Option<Entity>) {
    let Some(call) = prepare(world, step, this) else { return };
    if step.queued {
        return queue(Commands::new(buffer, world), call);
    }
    let Call { op, entity, values, .. } = call;
    match (op, entity) {
        (Op::Despawn, Some(entity)) => {
            let found = world.try_despawn(entity).is_ok();
            log(format!("  despawned {found}"));
        }
        (_, Some(entity)) if !is_alive(world, entity) => {}
        (Op::Spawn { .. }, _) => {
            let spawned = with_shape!(kinds(&values), N => world.spawn((Shape::<N>(values), Subject)).id());
            log(format!("  spawned {}", name(spawned)));
        }
        (Op::SpawnBatch { count, .. }, _) => with_shape!(kinds(&values), N => {
            for spawned in world.spawn_batch((0..*count).map(|_| (Shape::<N>(values.clone()), Subject))) {
                name(spawned);
            }
        }),
        (Op::Insert { .. }, Some(entity)) => {
            with_shape!(kinds(&values), N => { world.entity_mut(entity).insert(Shape::<N>(values)); })
        }
        (Op::InsertIfNew { .. }, Some(entity)) => {
            with_shape!(kinds(&values), N => { world.entity_mut(entity).insert_if_new(Shape::<N>(values)); })
        }
        (Op::Remove { components }, Some(entity)) => {
            with_shape!(components.clone(), N => { world.entity_mut(entity).remove::<Shape<N>>(); })
        }
        (Op::Trigger { event, value }, _) => {
            trigger!(world, *event, *value, entity);
            // Bevy's `trigger` leaves its observers' commands waiting. Here every direct call applies them.
            world.flush();
        }
        (Op::Set { component, value }, Some(entity)) => set(&mut world.into(), entity, *component, *value),
        (Op::Flush, _) => buffer.apply(world),
        (Op::Observe { on, components, steps }, _) => observe(world, *on, components, entity, steps),
        (Op::Detach { observer }, _) => detach(world, *observer),
        _ => panic!("{} cannot be called directly", op.describe()),
    }
}
