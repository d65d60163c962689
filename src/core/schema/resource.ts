import type { Resource } from '../api/resource.js';
import { Branded, requireFunction, requireName, throwBadArgument, throwMissingResource } from '../errors.js';
import { objectsIn } from '../plain/objects.js';
import { Key, type KeyedValues } from './key.js';

/** What a `Resource` is at run time. */
export class ResourceDefinition extends Key {
  /** The objects that were in what `create` returned, which a carry may fill in place. */
  readonly made = new WeakSet<object>();

  constructor(
    readonly name: string,
    readonly create: (() => unknown) | undefined,
  ) {
    super();
  }

  /** Its value among a world's, which `create` makes on first use. */
  '~valueIn'(values: KeyedValues): unknown {
    const entry = this.findIn(values);
    if (entry !== null) return entry.value;
    const { name, create } = this;
    if (create === undefined) throwMissingResource(name);
    const made = create();
    this.setIn(values, made);
    for (const one of objectsIn(made)) this.made.add(one);
    return made;
  }
}

/** Not by `instanceof`, so that a program with no resource leaves the class out. */
export function resourceDefinitionOf(given: unknown): ResourceDefinition {
  if (!(given instanceof Branded && '~valueIn' in given)) throwBadArgument('A resource', 'from `resource()`', given);
  return given as unknown as ResourceDefinition;
}

/** Defines a resource. With `create`, each world makes its own on first use. */
export function resource<T>(name: string, create?: () => T): Resource<T> {
  requireName(name);
  if (create !== undefined) requireFunction('`create`', create);
  return new ResourceDefinition(name, create) as unknown as Resource<T>;
}
