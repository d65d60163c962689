import type { Entity } from '../api/entity.js';
import { Step, Steps } from '../schema/order.js';
import { fire, fireOne, flagsOfTouched } from './dispatch.js';
import type { WorldState } from './state.js';

export function despawn(state: WorldState, entity: Entity, slot: number): void {
  if (despawnFast(state, slot) === false) despawnWithCallbacks(state, entity, slot);
}

/** The fast path, for an entity that nothing listens to. Does nothing, and says so, for any other. */
export function despawnFast(state: WorldState, slot: number): boolean {
  const { listeners } = state;
  if ((listeners.flags & Steps.Death) !== 0 || listeners.isScoped(slot) === true) return false;
  if (state.masks.stripPlain(slot) === false) return false;
  free(state, slot);
  return true;
}

export function despawnWithCallbacks(state: WorldState, entity: Entity, slot: number): void {
  fireDespawn(state, entity, slot);
  release(state, entity, slot);
}

/** The callbacks of a despawn. */
export function fireDespawn(state: WorldState, entity: Entity, slot: number): void {
  const { operation, listeners } = state;
  const count = state.masks.list(slot, operation.touched, true);
  const scoped = listeners.isScoped(slot) ? 1 << Step.AnyDespawnObservers : 0;
  const store = count === 1 ? state.stores[operation.touched[0]] : null;
  if (store !== null && ((listeners.flags | scoped) & Steps.Death) + (store.flags & Steps.Transitions) === 0) {
    fireOne(state, store, store.flags & Steps.Death, entity, slot);
    return;
  }
  const steps = (flagsOfTouched(state, count) | scoped) & Steps.Death;
  if (steps === 0) return;
  if (listeners.sortComponents !== null) listeners.sortComponents(operation.touched, count);
  operation.begin(entity, slot, 0, 0, count, true);
  fire(state, steps);
  operation.unlock();
}

/** The rest of a despawn. */
export function release(state: WorldState, entity: Entity, slot: number): void {
  const { listeners } = state;
  if (listeners.isScoped(slot)) listeners.observers?.orphan(entity);
  state.masks.strip(slot);
  free(state, slot);
}

/** Frees a slot that has no components. */
function free(state: WorldState, slot: number): void {
  state.entities.release(slot);
  if (state.living !== null) state.living.delete(slot);
}

/** The fast path for the slots `from[at]` of one word. Does nothing, and says so, unless it serves them all. */
export function despawnWord(state: WorldState, word: number, from: Int32Array, at: number): boolean {
  const { masks, listeners } = state;
  const scoped = listeners.scopedSlots !== null && (listeners.scopedSlots[word] & from[at]) !== 0;
  if (listeners.flags & Steps.Death || scoped || !masks.stripPlainWord(word, from, at)) return false;
  state.living?.deleteWord(word, from, at);
  state.entities.releaseWord(word, from, at);
  return true;
}
