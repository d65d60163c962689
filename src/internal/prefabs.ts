import { Cell } from '../core/queue/buffer.js';
import { stateOf } from '../core/world/world.js';
import { storesAt as storesAtIn } from '../gameplay/prefabs/components-of.js';
import { addDescendants as addDescendantsIn } from '../gameplay/prefabs/descendants.js';
import type { Core } from './core.js';
import type { Relation, Store } from './data.js';

// What `hookwright/snapshot` shares with `clone` and `patch`, and what else it needs of a world's state.

export { checkParts } from '../core/world/strict.js';
export { despawnsSources, ownsSources } from '../gameplay/prefabs/descendants.js';
export { patched } from '../gameplay/prefabs/patch.js';

/** The stores that have a slot, in the order in which the world met them. */
export function storesAt(core: Core, slot: number): Store[] {
  return storesAtIn(stateOf(core.world), slot);
}

/** Adds to `slots` the sources of each, at any depth, by the relations that pass `follows`. */
export function addDescendants(core: Core, slots: Set<number>, follows: (relation: Relation) => boolean): void {
  addDescendantsIn(stateOf(core.world), slots, follows);
}

/** After this, queueing `count` commands that have no values cannot fail. */
export function makeRoomForCommands(core: Core, count: number): void {
  const { buffer } = stateOf(core.world);
  if ((buffer.length + count) * Cell.Count > buffer.records.length) buffer.resize(buffer.length + count);
}
