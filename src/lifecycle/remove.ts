import type { Entity } from '../schema/entity.js';
import { Phase } from '../schema/hooks.js';
import { Flag, type Store } from '../storage/store.js';
import { beginCallbacks, beginCallbacksOf, fireLeaving, fireLeavingOf, fireTransitions } from './phases.js';
import type { Plan } from './plan.js';
import type { WorldState } from './state.js';

/** Whether a remove of this one component comes to `beforeRemoving` and then `store.detach`. */
export function canRemoveLone(store: Store | null, slot: number): store is Store {
  return store !== null && (store.flags & Flag.Transition) === 0 && store.has(slot);
}

export function beforeRemoving(state: WorldState, entity: Entity, slot: number, store: Store): void {
  const { flags } = store;
  const context = beginCallbacksOf(state, store, entity, slot);
  if (flags & (Flag.Listener << Phase.Replace)) fireLeavingOf(state, Phase.Replace, store, context);
  if (flags & (Flag.Listener << Phase.Remove)) fireLeavingOf(state, Phase.Remove, store, context);
  state.endCallbacks();
}

export function remove(state: WorldState, entity: Entity, slot: number, plan: Plan): void {
  const { touched, stores } = state;
  let count = 0;
  let flags = 0;
  for (let i = 0; i < plan.listed; i++) {
    const { store } = plan.entries[i];
    if (!store.has(slot)) continue;
    touched[count++] = store.id;
    flags |= store.flags;
  }

  beginCallbacks(state, entity, slot);
  fireTransitions(state, state.exiting, flags, count);
  fireLeaving(state, Phase.Replace, flags, 0, count);
  fireLeaving(state, Phase.Remove, flags, 0, count);
  for (let i = 0; i < count; i++) stores[touched[i]].detach(slot);
  fireTransitions(state, state.entering, flags, count);
  state.endCallbacks();
}
