import type { Entity } from '../api/entity.js';
import { Step, Steps } from '../schema/order.js';
import type { MaskPage } from '../storage/masks.js';
import { fire, flagsOfTouched } from './dispatch.js';
import type { WorldState } from './state.js';

export function despawn(state: WorldState, entity: Entity, slot: number): void {
  if (!despawnFast(state, slot)) despawnWithCallbacks(state, entity, slot);
}

/** The fast path, for an entity that nothing listens to. Does nothing, and says so, for any other. */
export function despawnFast(state: WorldState, slot: number): boolean {
  const { listeners } = state;
  if (listeners.flags & Steps.Death || listeners.isScoped(slot) || !state.masks.isPlain(slot)) return false;
  free(state, slot);
  return true;
}

export function despawnWithCallbacks(state: WorldState, entity: Entity, slot: number): void {
  release(state, entity, slot, fireDespawn(state, entity, slot));
}

/** The callbacks of a despawn. Returns how many components it has listed in `operation.touched`. */
export function fireDespawn(state: WorldState, entity: Entity, slot: number): number {
  const { operation, listeners } = state;
  const count = state.masks.list(slot, operation.touched, true);
  const scoped = listeners.isScoped(slot) ? 1 << Step.AnyDespawnObservers : 0;
  const steps = (flagsOfTouched(state, count) | scoped) & Steps.Death;
  if (steps === 0) return count;
  if (listeners.sortComponents !== null) listeners.sortComponents(operation.touched, count);
  operation.begin(entity, slot, 0, 0, count, true);
  fire(state, steps);
  operation.unlock();
  return count;
}

/** The rest of a despawn, for an entity whose demanding components are the first `count` of `operation.touched`. */
export function release(state: WorldState, entity: Entity, slot: number, count: number): void {
  const { operation, listeners, stores } = state;
  if (listeners.isScoped(slot)) listeners.observers?.orphan(entity);
  for (let i = 0; i < count; i++) stores[operation.touched[i]].detach(slot);
  free(state, slot);
}

/** Frees a slot whose remaining components need nothing but their bits cleared. */
function free(state: WorldState, slot: number): void {
  state.masks.strip(slot);
  state.entities.release(slot);
  if (state.living !== null) state.living.delete(slot);
}

/** The fast path for the slots `from[at]` of one word. Does nothing, and says so, unless it serves them all. */
export function despawnWord(state: WorldState, word: number, from: Int32Array, at: number): boolean {
  const { masks, listeners } = state;
  const scoped = listeners.scopedSlots !== null && (listeners.scopedSlots[word] & from[at]) !== 0;
  if (listeners.flags & Steps.Death || scoped || !masks.isPlainWord(word, from, at)) return false;
  for (let page: MaskPage | null = masks.first; page !== null; page = page.next) page.stripWord(word, from, at);
  state.living?.deleteWord(word, from, at);
  state.entities.releaseWord(word, from, at);
  return true;
}
