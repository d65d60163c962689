import type { Component } from '../../core/api/component.js';
import type { Schema, Values } from '../../core/api/fields.js';
import type { Resource } from '../../core/api/resource.js';
import { Branded, requireFunction, throwBadArgument } from '../../core/errors.js';
import { capture, isSame, putBack, type Refuse } from '../../core/plain/copy.js';
import { type Owned, ownedOf, pathOf } from '../shared/options.js';
import { refuseCopy, throwMissingCopier } from './errors.js';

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
    /** Null for plain data, which goes back into the objects that held it. */
    readonly copying: Copying<unknown, unknown> | null,
  ) {
    super();
    const what = field === null ? `Resource ${owner.name}` : pathOf(this);
    this.refuse = refuseCopy(copying === null ? what : `What \`save\` returned for ${pathOf(this)}`);
  }

  /** A copy of the value's data, in the memory of `old`. */
  save(value: unknown, old: unknown): unknown {
    return capture(this.copying === null ? value : this.copying.save(value), old, this.refuse);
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

  /** The value to hold in place of `current`. One that may be shared is not handed over to be changed. */
  restore(saved: unknown, current: unknown, isShared: boolean): unknown {
    if (this.copying === null) return putBack(saved, false);
    if (current !== undefined && this.matches(saved, current)) return current;
    const value = this.copying.restore(putBack(saved, true), isShared ? undefined : current);
    if (value === undefined) throwBadArgument('The result of `restore`', 'the restored value', value);
    return value;
  }
}

/** For a ref of a mutable component that has no copier of the user's. It is refused unless `create` makes plain data. */
export function plainCopier(owner: Owned['owner'], field: string, create?: () => unknown): CopierDefinition {
  const made = new CopierDefinition(owner, field, null);
  if (create === undefined)
    throwMissingCopier(pathOf(made), 'is a ref with no `create`, of a component that is neither immutable nor `local`');
  made.save(create(), null);
  return made;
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
  const copying = (field === null ? second : third) as Copying<unknown, unknown>;
  requireFunction('`save`', copying?.save);
  requireFunction('`restore`', copying.restore);
  return new CopierDefinition(owner, field, copying);
}
