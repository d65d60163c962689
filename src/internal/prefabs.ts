import { storesAt as storesAtIn } from '../prefabs/components-of.js';
import { addDescendants as addDescendantsIn } from '../prefabs/descendants.js';
import { stateOf } from '../world/world.js';
import type { Core } from './core.js';
import type { Relation, Store } from './data.js';

// What `hookwright/snapshot` shares with `clone` and `patch`.

export { despawnsSources } from '../prefabs/descendants.js';
export { patched } from '../prefabs/patch.js';

/** The stores that have a slot, in the order in which the world met them. */
export function storesAt(core: Core, slot: number): Store[] {
  return storesAtIn(stateOf(core.world), slot);
}

/** Adds to `slots` the sources of each, at any depth, by the relations that pass `follows`. */
export function addDescendants(core: Core, slots: Set<number>, follows: (relation: Relation) => boolean): void {
  addDescendantsIn(stateOf(core.world), slots, follows);
}
