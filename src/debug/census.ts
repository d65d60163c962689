import type { Entity } from '../core/api/entity.js';
import type { Core } from '../internal/core.js';
import type { Store } from '../internal/data.js';

// Reads of a world that leave no mark on it: they make no query and consume no change.

/** The components of an entity, in the order that the world met them. None if it is not alive. */
export function storesHeld({ entities, stores }: Core, entity: Entity): Store[] {
  if (!entities.isAlive(entity)) return [];
  const slot = entities.slot(entity);
  return stores.filter((store) => store.has(slot));
}

/** Each component that some entity has had. */
export function storesUsed({ stores }: Core): Store[] {
  return stores.filter((store) => store.used);
}
