import type { Entity } from '../api/entity.js';
import { Step, Steps } from '../schema/order.js';
import type { Store } from '../storage/store.js';
import { fire, fireOne } from './dispatch.js';
import type { Plan } from './plan.js';
import type { WorldState } from './state.js';

/** The fast path, for one component. Does nothing, and says so, if it has an `onEnter` or `onExit` observer. */
export function removeFast(state: WorldState, entity: Entity, slot: number, store: Store): boolean {
  const { flags } = store;
  if (flags & Steps.Transitions) return false;
  if (flags & Steps.Departure && store.has(slot)) fireOne(state, store, flags & Steps.Departure, entity, slot);
  store.detach(slot);
  return true;
}

export function remove(state: WorldState, entity: Entity, slot: number, plan: Plan): void {
  const { operation, stores } = state;
  const { touched } = operation;
  let count = 0;
  let flags = 0;
  for (let i = 0; i < plan.listed; i++) {
    const { store } = plan.entries[i];
    if (!store.has(slot)) continue;
    touched[count++] = store.id;
    flags |= store.flags;
  }

  operation.begin(entity, slot, 0, 0, count, false);
  if (flags & Steps.Departure) fire(state, flags & Steps.Departure);
  for (let i = 0; i < count; i++) stores[touched[i]].detach(slot);
  // An entity starts to match `Without` by losing a component.
  if (flags & (1 << Step.EnterObservers)) fire(state, 1 << Step.EnterObservers);
  operation.unlock();
}
