import type { Resource } from '../api/resource.js';
import { Branded, requireFunction, requireName, throwBadArgument } from '../errors.js';
import { IdCache } from './layout.js';

let keyCount = 0;

/** Names one value per world: a resource, or what a feature keeps. */
export class Key extends Branded {
  readonly id: number = keyCount++ & (IdCache.Size - 1);
}

/** What a `Resource` is at run time. */
export class ResourceDefinition extends Key {
  constructor(
    readonly name: string,
    readonly create: (() => unknown) | undefined,
  ) {
    super();
  }
}

export function resourceDefinitionOf(given: unknown): ResourceDefinition {
  if (!(given instanceof ResourceDefinition)) throwBadArgument('A resource', 'from `resource()`', given);
  return given;
}

/** Defines a resource. With `create`, each world makes its own on first use. */
export function resource<T>(name: string, create?: () => T): Resource<T> {
  requireName(name);
  if (create !== undefined) requireFunction('`create`', create);
  return new ResourceDefinition(name, create) as unknown as Resource<T>;
}
