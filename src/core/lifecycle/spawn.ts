import type { Entity } from '../api/entity.js';
import { NO_ENTITY } from '../schema/entity.js';
import { Step, Steps } from '../schema/order.js';
import type { Value } from '../schema/value.js';
import { Flag } from '../storage/store.js';
import { fire, fireOne } from './dispatch.js';
import type { Plan } from './plan.js';
import type { WorldState } from './state.js';

/** The result is NO_ENTITY if a `create` threw. */
export function spawnReserved(state: WorldState, entity: Entity, plan: Plan, values: Value): Entity {
  if (plan.createRefs?.(state, plan, values, 0, entity, -1) === false) {
    cancelSpawn(state, entity);
    plan.followUps?.run(state, NO_ENTITY, values);
    return NO_ENTITY;
  }
  state.entities.redeem(entity);
  const slot = state.entities.slot(entity);
  if (populate(state, slot, plan, values) & Steps.Arrival) announce(state, entity, slot, plan);
  plan.followUps?.run(state, entity, values);
  return entity;
}

/** Gives back a reserved handle. */
export function cancelSpawn(state: WorldState, entity: Entity): void {
  state.entities.redeem(entity);
  state.entities.release(state.entities.slot(entity));
  state.listeners.observers?.orphan(entity);
}

/** Writes every component of a new entity, and returns the union of its flags. Only numbers may be scattered. */
export function populate(state: WorldState, slot: number, plan: Plan, values: Value): number {
  if (state.living !== null) state.living.add(slot);
  plan.template().write(slot, values);
  const flags = plan.flags();
  if (flags & (Flag.Objects | Flag.Watched)) populateRest(slot, plan, values);
  return flags | state.listeners.flags;
}

function populateRest(slot: number, { entries }: Plan, values: Value): void {
  for (let i = 0; i < entries.length; i++) {
    const { store, own, objectAt } = entries[i];
    store.writeRest(slot, own ?? values, objectAt, true);
  }
}

/** The callbacks of a spawn, for an entity whose rows are written. */
export function announce(state: WorldState, entity: Entity, slot: number, plan: Plan): void {
  const flags = plan.flags() | state.listeners.flags;
  if (plan.heard !== null && (flags & (1 << Step.EnterObservers)) === 0)
    fireOne(state, plan.heard, flags & Steps.Arrival, entity, slot);
  else announceAll(state, entity, slot, plan, flags);
}

function announceAll(state: WorldState, entity: Entity, slot: number, { entries }: Plan, flags: number): void {
  const { touched } = state.operation;
  let count = 0;
  for (let i = 0; i < entries.length; i++)
    if (entries[i].store.flags & Steps.Arrival) touched[count++] = entries[i].store.id;
  fireSpawn(state, entity, slot, count, flags);
}

/** The same, for an entity whose components are the first `count` of `operation.touched`. */
export function fireSpawn(state: WorldState, entity: Entity, slot: number, count: number, flags: number): void {
  state.operation.begin(entity, slot, count, count, count, true);
  fire(state, flags & Steps.Arrival);
  state.operation.unlock();
}
