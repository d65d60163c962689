import { throwMissingResource } from '../errors.js';
import type { WorldState } from '../lifecycle/state.js';
import { resourceDefinitionOf } from '../schema/resource.js';

/** Stands for a resource whose value is `undefined`, since that marks an empty cell. */
const UNDEFINED = {};

export function hasResource(state: WorldState, resource: unknown): boolean {
  return state.resourceAt(resourceDefinitionOf(resource).id) !== undefined;
}

export function getResource(state: WorldState, resource: unknown): unknown {
  const { id, name, create } = resourceDefinitionOf(resource);
  const value = state.resourceAt(id);
  if (value !== undefined) return value === UNDEFINED ? undefined : value;
  if (create === undefined) throwMissingResource(name);
  const made = create();
  insertResource(state, resource, made);
  return made;
}

export function insertResource(state: WorldState, resource: unknown, value: unknown): void {
  state.keep(resourceDefinitionOf(resource).id, value === undefined ? UNDEFINED : value);
}

export function removeResource(state: WorldState, resource: unknown): void {
  state.keep(resourceDefinitionOf(resource).id, undefined);
}
