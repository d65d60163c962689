import type { Component } from '../../core/api/component.js';
import type { Entity } from '../../core/api/entity.js';
import type { DeferredWorld } from '../../core/api/world.js';
import { allocate } from '../../core/errors.js';
import { Extension } from '../../core/storage/keyed.js';
import { MAX_COMPONENTS, type Storage } from '../../core/storage/storage.js';
import type { Store } from '../../core/storage/store.js';
import { stateOf } from '../../core/world/world.js';

/** Not the operation's list, which is in use while a callback runs. */
const storeIds = /* @__PURE__ */ new Extension<Int32Array, Storage>(() => allocate(Int32Array, MAX_COMPONENTS));

/** The stores that have a slot, in the order in which the world met them. */
export function storesAt(storage: Storage, slot: number): Store[] {
  const ids = storeIds.of(storage);
  const count = storage.masks.list(slot, ids, false);
  const held: Store[] = [];
  for (let i = 0; i < count; i++) held.push(storage.stores[ids[i]]);
  return held;
}

/** The components of a living entity, backlinks included, in the order in which the world met them. */
export function componentsOf(world: DeferredWorld, entity: Entity): Component[] {
  const state = stateOf(world);
  return storesAt(state, state.entities.liveSlot(entity, 'componentsOf')).map((store) => store.definition.component);
}
