import type { Entity } from '../schema/entity.js';
import { Phase } from '../schema/hooks.js';
import { lowestBit } from '../storage/bits.js';
import { Flag } from '../storage/store.js';
import { beginCallbacks, fireLeaving, fireTransitions } from './phases.js';
import type { WorldState } from './state.js';

export function despawn(state: WorldState, entity: Entity, slot: number): void {
  if (!despawnQuietly(state, slot)) despawnAny(state, entity, slot);
}

/** The short way, for an entity that nothing listens to. Does nothing, and says so, for any other. */
export function despawnQuietly(state: WorldState, slot: number): boolean {
  const { masks } = state;
  if (!masks.fitsFirst(slot) || ((masks.first[slot] & masks.demanding) | state.flags) !== 0) return false;
  vacate(state, slot);
  return true;
}

/** @noinline */
export function despawnAny(state: WorldState, entity: Entity, slot: number): void {
  const { touched, stores, masks } = state;
  const count = masks.listDemanding(slot, touched);
  let { flags } = state;
  for (let i = 0; i < count; i++) flags |= stores[touched[i]].flags;
  if (flags & Flag.Despawning) takeLeave(state, entity, slot, flags, count);
  for (let i = 0; i < count; i++) stores[touched[i]].detach(slot);
  masks.forget(slot);
  vacate(state, slot);
}

/** Frees a slot whose remaining components need nothing but their bits cleared. */
function vacate(state: WorldState, slot: number): void {
  const { stores, masks } = state;
  const held = masks.first[slot];
  masks.first[slot] = 0;
  for (let left = held; left !== 0; left &= left - 1) stores[lowestBit(left)].delete(slot);
  state.entities.release(slot);
  if (state.living !== null) state.living.delete(slot);
}

/** @noinline */
function takeLeave(state: WorldState, entity: Entity, slot: number, flags: number, count: number): void {
  beginCallbacks(state, entity, slot);
  fireTransitions(state, state.exiting, flags, -1);
  if (state.flags & (Flag.Observer << Phase.Despawn)) state.despawning?.notify(state, state.entityContext);
  fireLeaving(state, Phase.Despawn, flags, 0, count);
  fireLeaving(state, Phase.Replace, flags, 0, count);
  fireLeaving(state, Phase.Remove, flags, 0, count);
  state.endCallbacks();
  if (state.flags & Flag.Scoped) state.observers?.detachAllOf(entity);
}
