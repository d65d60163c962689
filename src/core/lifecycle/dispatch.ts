import type { Entity } from '../api/entity.js';
import { Step, Steps } from '../schema/order.js';
import type { Context, Store } from '../storage/store.js';
import { call } from './callback.js';
import type { WorldState } from './state.js';

// Runs the steps of an operation, in the order that `Step` lists them. `steps` has a bit for each that has a listener.

/** For the operation that `operation.begin` has described. */
export function fire(state: WorldState, steps: number): void {
  const { operation, stores } = state;
  const { touched, added, kept, count } = operation;
  const { entity, slot } = operation.context;
  for (let left = steps; left !== 0; left &= left - 1) {
    const bit = left & -left;
    const step: Step = 31 - Math.clz32(bit);
    if (bit & (Steps.Transitions | (1 << Step.AnyDespawnObservers))) {
      state.listeners.observers?.fireForEntity(step);
      continue;
    }
    const from = bit & Steps.Arrival ? 0 : bit & Steps.Replace ? added : kept;
    const to = bit & Steps.Add ? added : bit & Steps.Insert ? kept : count;
    operation.stepStart = from;
    for (let i = from; i < to; i++) {
      const store = stores[touched[i]];
      if (store.flags & bit) fireStep(state, store, step, store.contextFor(entity, slot, operation));
    }
  }
}

/** The fast path, for an operation on one component that has no `onEnter` or `onExit` observer. It needs no `begin`, and at least one step. */
export function fireOne(state: WorldState, store: Store, steps: number, entity: Entity, slot: number): void {
  const { operation } = state;
  const context = store.contextFor(entity, slot, operation);
  operation.inCallback = true;
  // Most components have one hook and nothing else for an operation, and a loop costs more than this test.
  const cell = (Math.imul(store.id, Step.Count) + 31 - Math.clz32(steps)) | 0;
  const hook = (steps & (steps - 1)) === 0 ? state.listeners.hooks[cell] : null;
  operation.hook = cell;
  if (hook !== null) call(state, hook, context);
  else fireSteps.call(null, state, store, steps, context);
  operation.hook = -1;
  operation.unlock();
}

function fireSteps(state: WorldState, store: Store, steps: number, context: Context): void {
  state.operation.stepStart = 0;
  state.operation.touched[0] = store.id;
  for (let left = steps; left !== 0; left &= left - 1) fireStep(state, store, 31 - Math.clz32(left & -left), context);
}

function fireStep(state: WorldState, store: Store, step: Step, context: Context): void {
  const cell = store.id * Step.Count + step;
  const hook = state.listeners.hooks[cell];
  const { operation } = state;
  operation.hook = hook === null ? -1 : cell;
  if (hook !== null) call(state, hook, context);
  else state.listeners.channels[cell]?.notify(state, context);
  operation.hook = -1;
}

/** The union of the flags of the first `count` components of the operation, and of the world's own. */
export function flagsOfTouched({ operation, stores, listeners }: WorldState, count: number): number {
  let { flags } = listeners;
  for (let i = 0; i < count; i++) flags |= stores[operation.touched[i]].flags;
  return flags;
}
