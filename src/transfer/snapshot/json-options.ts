import type { Component, Part } from '../../core/api/component.js';
import type { Entity } from '../../core/api/entity.js';
import { requireOptions, requireOwn, throwBadArgument } from '../../core/errors.js';
import type { Definition } from '../../core/schema/component.js';
import { definitionOf } from '../../core/schema/value.js';
import { tagOf } from '../shared/bytes.js';
import { listOf } from '../shared/options.js';
import { throwDuplicateName } from './errors.js';

/** One object serves both `partFromJSON` and `entityToJSON`. */
export interface JSONOptions {
  /** The components that may be read, and those that are written. */
  readonly components: readonly Component[];
  /** The strings that stand for entities in `entityRef` fields and links. Without it, handles go as numbers. */
  readonly names?: ReadonlyMap<string, Entity>;
  /** For `partFromJSON`: the prefab that the data is laid over. */
  readonly base?: Part;
  /** Where the entity is in its file, such as 'entities[3]'. Messages start with it. */
  readonly path?: string;
}

/** Checks the options, and returns their components by name. */
export function componentsByName(options: JSONOptions): Map<string, Definition> {
  requireOptions(options, ['components', 'names', 'base', 'path']);
  const { components, names, path = '' } = options;
  if (names !== undefined && tagOf(names) !== 'Map')
    throwBadArgument('`names`', 'a Map from strings to entities', names);
  if (typeof path !== 'string') throwBadArgument('`path`', 'a string', path);
  const byName = new Map<string, Definition>();
  for (const definition of listOf('components', components).map(definitionOf)) {
    requireOwn(definition);
    if ((byName.get(definition.name) ?? definition) !== definition) throwDuplicateName('components', definition.name);
    byName.set(definition.name, definition);
  }
  return byName;
}
