import type { Component } from '../../core/api/component.js';
import type { Schema, Values } from '../../core/api/fields.js';
import type { Resource } from '../../core/api/resource.js';
import { Branded, requireFunction, throwBadArgument } from '../../core/errors.js';
import type { Definition } from '../../core/schema/component.js';
import { Kind } from '../../core/schema/fields.js';
import { type ResourceDefinition, resourceDefinitionOf } from '../../core/schema/resource.js';
import { definitionOf } from '../../core/schema/value.js';
import { capture, isSame, putBack } from './copy.js';

declare const brand: unique symbol;

/** Turns a value into plain data, and back. Plain data is primitives, arrays, object literals and typed arrays. */
export interface Copying<T, Data> {
  /** The timeline copies what this returns, so it may be the value's own arrays. */
  save(value: T): Data;
  /** Returns the value to hold: `current`, changed in place, or a new one. `data` is its to keep. */
  restore(data: Data, current: T | undefined): T;
}

/** An entry of the `copiers` option. */
export interface Copier {
  readonly [brand]: 'Copier';
}

/** What a `Copier` is at run time. `field` is null for a resource. */
export class CopierDefinition extends Branded {
  private readonly name: string;
  private scratch: unknown = null;

  constructor(
    readonly owner: Definition | ResourceDefinition,
    readonly field: string | null,
    private readonly copying: Copying<unknown, unknown>,
  ) {
    super();
    requireFunction('`save`', copying?.save);
    requireFunction('`restore`', copying.restore);
    this.name = `What \`save\` returned for ${owner.name}${field === null ? '' : `.${field}`}`;
  }

  /** A copy of the value's data, in the memory of `old`. */
  save(value: unknown, old: unknown): unknown {
    return capture(this.copying.save(value), old, this.name);
  }

  /** Whether a value has this data. If `save` throws it has not: the value is then restored, which is the remedy. */
  matches(saved: unknown, value: unknown): boolean {
    try {
      this.scratch = this.save(value, this.scratch);
      return isSame(saved, this.scratch);
    } catch {
      return false;
    }
  }

  restore(saved: unknown, current: unknown): unknown {
    const value = this.copying.restore(putBack(saved, true), current);
    if (value === undefined) throwBadArgument('The result of `restore`', 'the restored value', value);
    return value;
  }
}

/** Says how to copy a resource that is not plain data. It lists the resource too. */
export function copier<T, Data>(resource: Resource<T>, copying: Copying<NoInfer<T>, Data>): Copier;
/** Says how to copy a `ref` field. */
export function copier<S extends Schema, K extends keyof S & string, Data>(
  component: Component<S>,
  field: K,
  copying: Copying<NoInfer<Values<S>[K]>, Data>,
): Copier;
export function copier(owner: unknown, second: unknown, third?: unknown): unknown {
  if (typeof owner !== 'function') {
    return new CopierDefinition(resourceDefinitionOf(owner), null, second as Copying<unknown, unknown>);
  }
  const definition = definitionOf(owner);
  const field = definition.fields.find(({ name, type }) => name === second && type.kind === Kind.Ref);
  if (field === undefined) throwBadArgument('The field of a copier', `the name of a ref of ${definition.name}`, second);
  return new CopierDefinition(definition, field.name, third as Copying<unknown, unknown>);
}
