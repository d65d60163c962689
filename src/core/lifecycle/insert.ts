import type { Entity } from '../api/entity.js';
import { NO_ENTITY } from '../schema/entity.js';
import { Steps } from '../schema/order.js';
import type { Value } from '../schema/value.js';
import { Flag, type Store } from '../storage/store.js';
import { fire, fireOne } from './dispatch.js';
import type { Plan } from './plan.js';
import type { WorldState } from './state.js';

/**
 * The fast path, for one simple component that is new to the entity. Does nothing, and says so, for any other insert.
 * Callbacks may leave commands waiting.
 */
export function insertFast(state: WorldState, entity: Entity, slot: number, store: Store, values: Value): boolean {
  const { flags } = store;
  if ((flags & Flag.General) !== 0 || store.attach(slot) === false) return false;
  if (flags & (Flag.Numbers | Flag.Objects | Flag.Watched)) store.write(slot, values, 0, 0, true);
  if (flags & Steps.Arrival) fireOne(state, store, flags & Steps.Arrival, entity, slot);
  return true;
}

/** With `overwrite` false, this is insertIfNew. */
export function insert(
  state: WorldState,
  entity: Entity,
  slot: number,
  plan: Plan,
  values: Value,
  overwrite: boolean,
): void {
  const overwritten = overwrite === true ? plan.listed : 0;
  if (plan.createRefs?.(state, plan, values, overwritten, entity, slot) === false) {
    plan.followUps?.run(state, NO_ENTITY, values);
    return;
  }
  const { entries } = plan;
  const { operation } = state;
  const { touched } = operation;
  let count = 0;
  let flags = 0;
  for (let i = 0; i < entries.length; i++) {
    const { store } = entries[i];
    if (!store.has(slot)) touched[count++] = store.id;
    flags |= store.flags;
  }
  const added = count;
  for (let i = 0; i < overwritten; i++) if (entries[i].store.has(slot)) touched[count++] = entries[i].store.id;

  operation.begin(entity, slot, added, count, count, false);
  if (flags & Steps.Departure) fire(state, flags & Steps.Departure);
  writeRows(slot, plan, values, overwritten);
  if (flags & Steps.Arrival) fire(state, flags & Steps.Arrival);
  operation.unlock();
  plan.followUps?.run(state, entity, values);
}

function writeRows(slot: number, plan: Plan, values: Value, overwritten: number): void {
  const { entries } = plan;
  for (let i = 0; i < entries.length; i++) {
    const { store, own, at, objectAt } = entries[i];
    const isNew = store.attach(slot);
    if (isNew || i < overwritten) store.write(slot, own ?? values, at, objectAt, isNew);
  }
}
