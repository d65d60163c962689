import type { Entity } from '../schema/entity.js';
import { Phase } from '../schema/hooks.js';
import type { Value } from '../schema/value.js';
import { Flag, type Store } from '../storage/store.js';
import {
  beginCallbacks,
  beginCallbacksOf,
  fireArriving,
  fireLeaving,
  fireTransitions,
  runHookOf,
  runObserversOf,
} from './phases.js';
import type { Plan } from './plan.js';
import { createRefs } from './refs.js';
import type { WorldState } from './state.js';

/**
 * What the rest of `insert` comes to for a lone component, once `store.attach` has found it new.
 * @noinline
 */
export function finishAdding(state: WorldState, entity: Entity, slot: number, store: Store, values: Value): void {
  const { flags } = store;
  store.write(slot, values, 0, 0, true);
  if ((flags & Flag.Arriving) === 0) return;
  const context = beginCallbacksOf(state, store, entity, slot);
  if (flags & (Flag.Hook << Phase.Add)) runHookOf(state, Phase.Add, store, context);
  if (flags & (Flag.Observer << Phase.Add)) runObserversOf(state, Phase.Add, store, context);
  if (flags & (Flag.Hook << Phase.Insert)) runHookOf(state, Phase.Insert, store, context);
  if (flags & (Flag.Observer << Phase.Insert)) runObserversOf(state, Phase.Insert, store, context);
  state.endCallbacks();
}

/**
 * With `overwrite` false, this is insertIfNew.
 * @noinline
 */
export function insert(
  state: WorldState,
  entity: Entity,
  slot: number,
  plan: Plan,
  given: Value,
  overwrite: boolean,
): void {
  const overwritten = overwrite === true ? plan.listed : 0;
  const values = state.staging.steady(given);
  if (plan.creates === true && !createRefs(state, plan, values, overwritten, entity, slot)) return;

  // The new components, then the replaced ones.
  const { entries } = plan;
  const { touched } = state;
  let count = 0;
  let flags = 0;
  for (let i = 0; i < entries.length; i++) {
    const { store } = entries[i];
    if (!store.has(slot)) touched[count++] = store.id;
    flags |= store.flags;
  }
  const added = count;
  for (let i = 0; i < overwritten; i++) if (entries[i].store.has(slot)) touched[count++] = entries[i].store.id;

  beginCallbacks(state, entity, slot);
  fireTransitions(state, state.exiting, flags, added);
  fireLeaving(state, Phase.Replace, flags, added, count);
  writeRows(slot, plan, values, overwritten);
  fireArriving(state, Phase.Add, flags, 0, added);
  fireArriving(state, Phase.Insert, flags, 0, count);
  fireTransitions(state, state.entering, flags, added);
  state.endCallbacks();
}

function writeRows(slot: number, plan: Plan, values: Value, overwritten: number): void {
  const { entries } = plan;
  for (let i = 0; i < entries.length; i++) {
    const { store, own, at, objectAt } = entries[i];
    const isNew = store.attach(slot);
    if (isNew || i < overwritten) store.write(slot, own ?? values, at, objectAt, isNew);
  }
}
