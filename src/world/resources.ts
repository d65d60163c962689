import { throwMissingResource } from '../errors.js';
import type { WorldState } from '../lifecycle/state.js';
import { resourceDefinitionOf } from '../schema/resource.js';
import { place } from '../storage/storage.js';

/** Stands for a resource whose value is `undefined`, since that marks an empty cell. */
const UNDEFINED = {};

function cellOf(state: WorldState, id: number): unknown {
  return id < state.resources.length ? state.resources[id] : undefined;
}

export function hasResource(state: WorldState, resource: unknown): boolean {
  return cellOf(state, resourceDefinitionOf(resource).id) !== undefined;
}

export function getResource(state: WorldState, resource: unknown): unknown {
  const { id, name, create } = resourceDefinitionOf(resource);
  const value = cellOf(state, id);
  if (value !== undefined) return value === UNDEFINED ? undefined : value;
  if (create === undefined) throwMissingResource(name);
  const made = create();
  insertResource(state, resource, made);
  return made;
}

export function insertResource(state: WorldState, resource: unknown, value: unknown): void {
  place(state.resources, resourceDefinitionOf(resource).id, value === undefined ? UNDEFINED : value, undefined);
}

export function removeResource(state: WorldState, resource: unknown): void {
  place(state.resources, resourceDefinitionOf(resource).id, undefined, undefined);
}
