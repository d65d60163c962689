//! What one run keeps outside its world. It is thread-local because Bevy's hooks, required components and error
//! handler are plain functions, and some are called with no world.

use crate::program::{Kind, Program, Signal, Step};
use bevy_ecs::prelude::*;
use std::{cell::RefCell, collections::VecDeque};

#[derive(Clone, Copy)]
pub struct Listener {
    pub number: usize,
    pub observer: Entity,
    pub on: Signal,
    pub components: &'static [Kind],
    pub scope: Option<Entity>,
    pub steps: &'static [Step],
}

#[derive(Default)]
pub struct State {
    pub program: Option<&'static Program>,
    pub trace: Vec<String>,
    pub fuel: u32,
    /// Every handle in the order first seen. A handle's position is its name in the trace.
    pub handles: Vec<Entity>,
    /// The component list of each `Shape` type in use.
    pub shapes: Vec<Vec<Kind>>,
    /// The observers not yet detached, in the order attached.
    pub listeners: Vec<Listener>,
    pub attached: usize,
    /// See `differences::take_turn`.
    pub turns: VecDeque<Listener>,
    /// Links whose queued append to a backlink may not have run yet.
    pub linking: Vec<(Entity, Kind)>,
    /// The top-level step that is running.
    pub step: usize,
    /// The first step that has no answer to compare with, and why.
    pub refusal: Option<(usize, &'static str)>,
}

thread_local!(static STATE: RefCell<State> = RefCell::default());

pub fn state<R>(read: impl FnOnce(&mut State) -> R) -> R {
    STATE.with_borrow_mut(read)
}

pub fn program() -> &'static Program {
    state(|s| s.program).expect("a program is running")
}

pub fn log(line: String) {
    state(|s| s.trace.push(line));
}

pub fn name(entity: Entity) -> String {
    state(|s| {
        if !s.handles.contains(&entity) {
            s.handles.push(entity);
        }
        format!("e{}", s.handles.iter().position(|&known| known == entity).unwrap())
    })
}
