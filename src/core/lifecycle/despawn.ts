import type { Entity } from '../api/entity.js';
import { Step, Steps } from '../schema/order.js';
import { fire, fireOne, flagsOfTouched } from './dispatch.js';
import type { WorldState } from './state.js';

export function despawn(state: WorldState, entity: Entity, slot: number): void {
  if (despawnFast(state, slot) === true) return;
  fireDespawn(state, entity, slot);
  release(state, entity, slot);
}

/** The fast path, for an entity that nothing listens to. Does nothing, and says so, for any other. */
export function despawnFast(state: WorldState, slot: number): boolean {
  if (state.listeners.hearsDespawn(slot) === true || state.masks.strip(slot, true) === false) return false;
  free(state, slot);
  return true;
}

/** The callbacks of a despawn. */
export function fireDespawn(state: WorldState, entity: Entity, slot: number): void {
  const heard = state.listeners.hearsDespawn(slot) === true ? null : state.masks.loneOf(slot);
  if (heard === null) fireAll(state, entity, slot);
  else fireOne(state, heard, heard.flags & Steps.Death, entity, slot);
}

function fireAll(state: WorldState, entity: Entity, slot: number): void {
  const { operation, listeners } = state;
  const count = state.masks.list(slot, operation.touched, true);
  const scoped = listeners.isScoped(slot) ? 1 << Step.AnyDespawnObservers : 0;
  const steps = (flagsOfTouched(state, count) | scoped) & Steps.Death;
  if (steps === 0) return;
  listeners.sortComponents?.(operation.touched, count);
  operation.begin(entity, slot, 0, 0, count, true);
  fire(state, steps);
  operation.unlock();
}

/** The rest of a despawn. */
export function release(state: WorldState, entity: Entity, slot: number): void {
  const { listeners } = state;
  if (listeners.isScoped(slot) === true) listeners.observers?.orphan(entity);
  state.masks.strip(slot, false);
  free(state, slot);
}

/** Frees a slot that has no components. */
function free(state: WorldState, slot: number): void {
  state.entities.release(slot);
  if (state.living !== null) state.living.delete(slot);
}

/** Despawns the slots `from[at]` of one word: all at once if nothing listens, and otherwise from the lowest up. */
export function despawnWord(state: WorldState, word: number, from: Int32Array, at: number): void {
  const { masks, listeners, entities } = state;
  const scoped = listeners.scopedSlots !== null && (listeners.scopedSlots[word] & from[at]) !== 0;
  const isQuiet = (listeners.flags & Steps.Death) === 0 && !scoped;
  if (isQuiet && masks.stripPlainWord(word, from, at)) {
    state.living?.deleteWord(word, from, at);
    entities.releaseWord(word, from, at);
    return;
  }
  // The fast path, for as long as one component alone is heard to go.
  const heard = isQuiet && masks.farDemanding === 0 ? masks.lone() : null;
  const { revision } = masks;
  for (let left = from[at]; left !== 0; left &= left - 1) {
    const slot = (word << 5) | (31 - Math.clz32(left & -left));
    const entity = entities.at(slot);
    if (heard !== null && masks.revision === revision && heard.has(slot)) {
      fireOne(state, heard, heard.flags & Steps.Death, entity, slot);
      release(state, entity, slot);
    } else despawn.call(null, state, entity, slot);
  }
}
