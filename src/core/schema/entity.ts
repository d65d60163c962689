import type { Entity } from '../api/entity.js';
import { throwBadArgument } from '../errors.js';

/** 0 at run time. Never alive, and the default of an `entityRef` field. */
export const NO_ENTITY = 0 as unknown as Entity;

/** Free at run time. For sorting, networking and GPU picking. */
export function entityToNumber(entity: Entity): number {
  return entity as unknown as number;
}

/** The inverse of `entityToNumber`. */
export function entityFromNumber(bits: number): Entity {
  return bits as unknown as Entity;
}

/** Refuses what is no handle, alive or dead. A fraction or a larger number would be stored as another entity's. */
export function requireEntity(given: unknown): void {
  if (typeof given !== 'number' || (given | 0) !== given) throwBadArgument('An entity', 'a handle from `spawn`', given);
}
