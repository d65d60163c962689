import { requireFunction, requireName, throwBadArgument } from '../errors.js';

declare const brand: unique symbol;

/** The key to one value per world. */
export interface Resource<T> {
  readonly [brand]: T;
  readonly name: string;
}

let resourceCount = 0;

export function nextResourceId(): number {
  return resourceCount++;
}

/** What a `Resource` is at run time. */
export class ResourceDefinition {
  readonly id: number = nextResourceId();

  constructor(
    readonly name: string,
    readonly create: (() => unknown) | undefined,
  ) {}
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
