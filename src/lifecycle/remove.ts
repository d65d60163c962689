import type { Entity } from '../schema/entity.js';
import { Phase } from '../schema/hooks.js';
import { Flag, type Store } from '../storage/store.js';
import { beginCallbacks, beginCallbacksOf, fireLeaving, fireTransitions, runHookOf, runObserversOf } from './phases.js';
import type { Plan } from './plan.js';
import type { WorldState } from './state.js';

/**
 * What `remove` comes to for a lone component that something listens to.
 * @noinline
 */
export function removeHeard(state: WorldState, entity: Entity, slot: number, store: Store): void {
  if (!store.has(slot)) return;
  const { flags } = store;
  const context = beginCallbacksOf(state, store, entity, slot);
  if (flags & (Flag.Observer << Phase.Replace)) runObserversOf(state, Phase.Replace, store, context);
  if (flags & (Flag.Hook << Phase.Replace)) runHookOf(state, Phase.Replace, store, context);
  if (flags & (Flag.Observer << Phase.Remove)) runObserversOf(state, Phase.Remove, store, context);
  if (flags & (Flag.Hook << Phase.Remove)) runHookOf(state, Phase.Remove, store, context);
  state.endCallbacks();
  store.detach(slot);
}

/** @noinline */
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
