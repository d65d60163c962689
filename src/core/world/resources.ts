import { throwMissingResource } from '../errors.js';
import type { WorldState } from '../lifecycle/state.js';
import { resourceDefinitionOf } from '../schema/resource.js';

export function hasResource(state: WorldState, resource: unknown): boolean {
  return state.resources.find(resourceDefinitionOf(resource)) !== null;
}

export function getResource(state: WorldState, resource: unknown): unknown {
  const definition = resourceDefinitionOf(resource);
  const entry = state.resources.find(definition);
  if (entry !== null) return entry.value;
  const { name, create } = definition;
  if (create === undefined) throwMissingResource(name);
  const made = create();
  state.resources.set(definition, made);
  return made;
}
