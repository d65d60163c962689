import type { Component } from '../../core/api/component.js';
import type { Schema, Values } from '../../core/api/fields.js';
import type { Resource } from '../../core/api/resource.js';
import { Branded, requireFunction, throwBadArgument } from '../../core/errors.js';
import { capture, isSame, putBack, type Refuse } from '../../core/plain/copy.js';
import { type Owned, ownedOf, pathOf } from '../shared/options.js';
import { refuseCopy } from './errors.js';

declare const brand: unique symbol;

/** Turns a value into plain data, and back. */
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
  private readonly refuse: Refuse;
  private scratch: unknown = null;

  constructor(
    readonly owner: Owned['owner'],
    readonly field: string | null,
    private readonly copying: Copying<unknown, unknown>,
  ) {
    super();
    requireFunction('`save`', copying?.save);
    requireFunction('`restore`', copying.restore);
    this.refuse = refuseCopy(`What \`save\` returned for ${pathOf(this)}`);
  }

  /** A copy of the value's data, in the memory of `old`. */
  save(value: unknown, old: unknown): unknown {
    return capture(this.copying.save(value), old, this.refuse);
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
export function copier(first: unknown, second: unknown, third?: unknown): unknown {
  const { owner, field } = ownedOf('copier', first, second);
  return new CopierDefinition(owner, field, (field === null ? second : third) as Copying<unknown, unknown>);
}
