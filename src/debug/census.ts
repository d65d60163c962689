import type { WorldState } from '../lifecycle/state.js';
import type { Entity } from '../schema/entity.js';
import { countBits } from '../storage/bits.js';
import type { Store } from '../storage/store.js';

// Reads of a world that leave no mark on it: they make no query and consume no change.

/** How many entities have the component, disabled ones included. */
export function memberCount(state: WorldState, store: Store): number {
  let count = 0;
  for (let word = 0; word < state.entities.topWord; word++) count += countBits(store.words[word]);
  return count;
}

/** The components of an entity, in the order that the world met them. None if it is not alive. */
export function storesHeld({ entities, stores }: WorldState, entity: Entity): Store[] {
  if (!entities.isAlive(entity)) return [];
  const slot = entities.slot(entity);
  return stores.filter((store) => store.has(slot));
}

/** Each component that some entity has had, and how many have it now. */
export function census(state: WorldState): [store: Store, count: number][] {
  return state.stores.filter((store) => store.used).map((store) => [store, memberCount(state, store)]);
}
