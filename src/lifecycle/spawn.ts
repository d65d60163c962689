import { type Entity, NO_ENTITY } from '../schema/entity.js';
import { Phase } from '../schema/hooks.js';
import type { Value } from '../schema/value.js';
import { Flag } from '../storage/store.js';
import { Mould } from './mould.js';
import { beginCallbacks, fireArriving, fireTransitions } from './phases.js';
import type { Plan } from './plan.js';
import { createRefs } from './refs.js';
import type { WorldState } from './state.js';

/**
 * The result is NO_ENTITY if a `create` threw.
 * @noinline
 */
export function spawnReserved(state: WorldState, entity: Entity, plan: Plan, values: Value): Entity {
  if (plan.creates === true && !createRefs(state, plan, values, 0, entity, -1)) {
    cancelSpawn(state, entity);
    return NO_ENTITY;
  }
  state.entities.redeem(entity);
  const slot = state.entities.slot(entity);
  const flags = populate(state, slot, plan, values);
  if (flags & Flag.Arriving) announce(state, entity, slot, plan, flags);
  return entity;
}

/** Gives back a reserved handle. */
export function cancelSpawn(state: WorldState, entity: Entity): void {
  state.entities.redeem(entity);
  state.entities.release(state.entities.slot(entity));
  state.observers?.detachAllOf(entity);
}

/** Writes every component of a new entity, and returns the union of its flags. Only numbers may be scattered. */
export function populate(state: WorldState, slot: number, plan: Plan, values: Value): number {
  if (plan.mould === null) plan.mould = new Mould(plan.entries);
  if (state.living !== null) state.living.add(slot);
  const flags = plan.mould.cast(slot, values, state.masks);
  if (flags & (Flag.Objects | Flag.Tracked)) populateRest(slot, plan, values);
  return flags | state.flags;
}

function populateRest(slot: number, { entries }: Plan, values: Value): void {
  for (let i = 0; i < entries.length; i++) {
    const { store, own, objectAt } = entries[i];
    store.writeRest(slot, own ?? values, objectAt, true);
  }
}

/**
 * The phases of a spawn, for an entity whose rows are written.
 * @noinline
 */
export function announce(state: WorldState, entity: Entity, slot: number, plan: Plan, flags: number): void {
  const { entries } = plan;
  let count = 0;
  for (let i = 0; i < entries.length; i++) {
    const { store } = entries[i];
    if (store.flags & Flag.Arriving) state.touched[count++] = store.id;
  }
  beginCallbacks(state, entity, slot);
  fireArriving(state, Phase.Add, flags, 0, count);
  fireArriving(state, Phase.Insert, flags, 0, count);
  fireTransitions(state, state.entering, flags, -1);
  state.endCallbacks();
}
