import type { Entity } from '../api/entity.js';
import { requireOwn } from '../errors.js';
import { Key, type KeyedValues } from '../schema/key.js';
import type { Store } from './store.js';

/** Fails an audit unless the invariant holds. */
export type Check = (holds: boolean, invariant: string, slot?: number, about?: string) => void;

/** The rows of a world: those that it has, or some from elsewhere that are yet to be trusted. */
export interface RowsView {
  /** No slot from here on is in use. */
  readonly end: number;
  at(slot: number): Entity;
  has(store: Store, slot: number): boolean;
  /** What one of the world's arrays has, for a member of the component that it goes with. */
  read(array: { readonly [slot: number]: number | Entity }, slot: number): number;
}

/** What a feature's per-world state may offer. */
export interface Auditable {
  /** Passes each of its invariants to `check`. `audit` calls it when the world is at rest. */
  audit?(check: Check): void;
  /** The same for those that are about rows alone. A timeline's `import` calls it too, and `check` throws. */
  validate?(check: Check, rows: RowsView): void;
}

/** The slot in which a feature keeps its state, one `T` per world. `Host` is as much of the world as it needs. */
export class Extension<T extends object, Host extends { readonly extensions: KeyedValues }> extends Key {
  constructor(private readonly create: (host: Host) => T) {
    super();
  }

  /** Made on first use. */
  of(host: Host): T {
    return this.find(host) ?? this.install(host);
  }

  /** Null if the world has not needed it yet. */
  find(host: { readonly extensions: KeyedValues }): T | null {
    const entry = this.findIn(host.extensions);
    return entry === null ? null : (entry.value as T);
  }

  private install(host: Host): T {
    requireOwn(host);
    const made = this.create(host);
    this.setIn(host.extensions, made);
    return made;
  }
}
