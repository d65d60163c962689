//! Reads one JSON program per line, runs each on a new Bevy world, and prints one JSON answer per line.

mod callbacks;
mod components;
mod differences;
mod program;
mod state;
mod steps;
mod view;

use bevy_ecs::{prelude::*, world::CommandQueue};
use components::*;
use program::{Kind, Op, Program, Step};
use serde_json::json;
use state::{State, log, state};

static LAST_FLUSH: Step = Step { op: Op::Flush, entity: None, queued: false };

fn run(program: &'static Program) -> State {
    state(|s| *s = State { program: Some(program), ..State::default() });
    let mut world = World::new();
    for &kind in &program.order {
        with_type!(kind, T => world.register_component::<T>());
    }
    for hook in &program.hooks {
        callbacks::register_hook(&mut world, hook.component, hook.on);
    }
    differences::install(&mut world);
    world.add_observer(callbacks::limit_hops::<ChildOf>);
    world.add_observer(callbacks::limit_hops::<Likes>);

    let mut buffer = CommandQueue::default();
    for (place, step) in program.steps.iter().chain([&LAST_FLUSH]).enumerate() {
        state(|s| (s.step, s.fuel) = (place, program.fuel));
        steps::run_direct(&mut world, &mut buffer, step, None);
        if state(|s| s.refusal.is_some()) {
            break;
        }
        assert!(state(|s| s.turns.is_empty()), "Bevy left out part of an observer group");
        if !step.queued && !matches!(step.op, Op::Observe { .. } | Op::Detach { .. }) {
            log(view::show_world(&world));
        }
    }
    state(std::mem::take)
}

fn main() {
    for line in std::io::stdin().lines() {
        let program = serde_json::from_str(&line.expect("readable input")).expect("a program as JSON");
        // Callbacks must be `'static`, and the process is short-lived.
        let State { trace, refusal, .. } = run(Box::leak(Box::new(program)));
        println!("{}", json!({ "trace": trace, "refusal": refusal }));
    }
}
