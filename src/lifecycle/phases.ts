import type { Entity } from '../schema/entity.js';
import type { Phase } from '../schema/hooks.js';
import { type Context, Flag, type Store } from '../storage/store.js';
import { type Callback, call } from './callback.js';
import type { Channel } from './channel.js';
import { Table, type WorldState } from './state.js';

// Each phase runs for the components `state.touched[from..to]`. `flags` is the union of their flags.

/** Add and Insert: hooks are the first to arrive. */
export function fireArriving(state: WorldState, phase: Phase, flags: number, from: number, to: number): void {
  if (flags & (Flag.Hook << phase)) runHooks(state, phase, from, to);
  if (flags & (Flag.Observer << phase)) runObservers(state, phase, from, to);
}

/** Despawn, Replace and Remove: hooks are the last to leave. */
export function fireLeaving(state: WorldState, phase: Phase, flags: number, from: number, to: number): void {
  if (flags & (Flag.Observer << phase)) runObservers(state, phase, from, to);
  if (flags & (Flag.Hook << phase)) runHooks(state, phase, from, to);
}

/** `onEnter` or `onExit` observers. Each decides for itself whether the operation concerns it. */
export function fireTransitions(state: WorldState, channel: Channel | null, flags: number, flipped: number): void {
  if ((flags & Flag.Transition) === 0) return;
  state.flipped = flipped;
  channel?.notify(state, state.entityContext);
}

/** Starts an operation that has callbacks, on this entity. `state.endCallbacks` ends it. */
export function beginCallbacks(state: WorldState, entity: Entity, slot: number): void {
  state.inCallback = true;
  state.entityContext.entity = entity;
  state.entityContext.slot = slot;
}

// The same for an operation on one component, which is the commonest and needs no list.

export function beginCallbacksOf(state: WorldState, store: Store, entity: Entity, slot: number): Context {
  const { context } = store;
  state.inCallback = true;
  context.entity = entity;
  context.slot = slot;
  return context;
}

export function runHookOf(state: WorldState, phase: Phase, store: Store, context: Context): void {
  call(state, state.hooks[store.id * Table.Width + phase] as Callback, context);
}

export function runObserversOf(state: WorldState, phase: Phase, store: Store, context: Context): void {
  state.phaseStart = 0;
  state.touched[0] = store.id;
  state.channels[store.id * Table.Width + phase]?.notify(state, context);
}

function contextOf(state: WorldState, id: number): Context {
  const { context } = state.stores[id];
  context.entity = state.entityContext.entity;
  context.slot = state.entityContext.slot;
  return context;
}

function runHooks(state: WorldState, phase: Phase, from: number, to: number): void {
  for (let i = from; i < to; i++) {
    const id = state.touched[i];
    const hook = state.hooks[id * Table.Width + phase];
    if (hook !== null) call(state, hook, contextOf(state, id));
  }
}

function runObservers(state: WorldState, phase: Phase, from: number, to: number): void {
  state.phaseStart = from;
  for (let i = from; i < to; i++) {
    const id = state.touched[i];
    state.channels[id * Table.Width + phase]?.notify(state, contextOf(state, id));
  }
}
