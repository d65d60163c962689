import type { Entity } from '../api/entity.js';
import { Step, Steps } from '../schema/order.js';
import { Demanding } from '../storage/masks.js';
import { fire, fireOne, flagsOfTouched } from './dispatch.js';
import type { WorldState } from './state.js';

export function despawn(state: WorldState, entity: Entity, slot: number): void {
  const heard = heardOf(state, slot);
  if (heard !== Demanding.None) fireDespawn.call(null, state, entity, slot, heard);
  release(state, entity, slot);
}

/** The id of the one component that is heard to go with an entity, if that is all that listens. */
export function heardOf({ listeners, masks }: WorldState, slot: number): number {
  return (listeners.flags & Steps.Death) !== 0 || listeners.isScoped(slot) === true
    ? Demanding.Several
    : masks.demandingOf(slot);
}

/** The callbacks of a despawn. */
export function fireDespawn(
  state: WorldState,
  entity: Entity,
  slot: number,
  heard: number = heardOf(state, slot),
): void {
  const store = heard < 0 ? null : state.stores[heard];
  if (store !== null && (store.flags & Steps.Transitions) === 0)
    fireOne(state, store, store.flags & Steps.Death, entity, slot);
  else if (heard !== Demanding.None) fireAll.call(null, state, entity, slot);
}

function fireAll(state: WorldState, entity: Entity, slot: number): void {
  const { operation, listeners } = state;
  const count = state.masks.list(slot, operation.touched, true);
  const scoped = listeners.isScoped(slot) ? 1 << Step.AnyDespawnObservers : 0;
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
  if (listeners.isScoped(slot) === true) listeners.observers?.orphan(entity);
  state.masks.strip(slot);
  state.entities.release(slot);
  if (state.living !== null) state.living.delete(slot);
}

/** Despawns the slots `from[at]` of one word: all at once if nothing listens, and otherwise from the lowest up. */
export function despawnWord(state: WorldState, word: number, from: Int32Array, at: number): void {
  const { masks, listeners, entities } = state;
  const scoped = listeners.scopedSlots !== null && (listeners.scopedSlots[word] & from[at]) !== 0;
  if ((listeners.flags & Steps.Death) === 0 && !scoped && masks.stripPlainWord(word, from, at)) {
    state.living?.deleteWord(word, from, at);
    entities.releaseWord(word, from, at);
    return;
  }
  for (let left = from[at]; left !== 0; left &= left - 1) {
    const slot = (word << 5) | (31 - Math.clz32(left & -left));
    const entity = entities.at(slot);
    fireDespawn(state, entity, slot);
    release(state, entity, slot);
  }
}
