import type { Entity } from '../api/entity.js';
import { requireOwn } from '../errors.js';
import { IdCache } from '../schema/layout.js';
import { Key } from '../schema/resource.js';
import type { Store } from './store.js';

export interface Keyed {
  readonly key: Key;
  value: unknown;
}

/** A map by `Key`, behind a cache. Its size follows what it holds, however many keys the program has made. */
export class KeyedValues {
  readonly entries = new Map<Key, Keyed>();
  private readonly cache: (Keyed | null)[] = new Array(IdCache.Size).fill(null);

  find(key: Key): Keyed | null {
    const entry = this.cache[key.id];
    return entry !== null && entry.key === key ? entry : this.lookUp(key);
  }

  private lookUp(key: Key): Keyed | null {
    const entry = this.entries.get(key) ?? null;
    if (entry !== null) this.cache[key.id] = entry;
    return entry;
  }

  set(key: Key, value: unknown): void {
    requireOwn(key);
    const entry = this.find(key);
    if (entry === null) this.entries.set(key, { key, value });
    else entry.value = value;
  }

  delete(key: Key): void {
    this.entries.delete(key);
    this.cache[key.id] = null;
  }
}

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
    const entry = host.extensions.find(this);
    return entry === null ? null : (entry.value as T);
  }

  private install(host: Host): T {
    requireOwn(host);
    const made = this.create(host);
    host.extensions.set(this, made);
    return made;
  }
}
