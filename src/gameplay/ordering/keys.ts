import { throwBadArgument } from '../../core/errors.js';
import type { ShapeField } from '../../core/schema/shape.js';
import { Hash, mix } from '../../core/storage/hash-chains.js';
import type { ScalarColumn } from '../../core/storage/scalar-column.js';
import type { Storage } from '../../core/storage/storage.js';
import type { Store } from '../../core/storage/store.js';
import { scalarOf } from './fields.js';

/** The key of each group of an index, and one more in hand: the one that is being looked for. */
export interface Keys {
  /** Takes a row's key in hand, and returns its hash. */
  takeRow(slot: number): number;
  /** The same for a key that a user gave. */
  take(key: unknown): number;
  /** Whether the key in hand is the group's. */
  matches(group: number): boolean;
  /** Gives a group the key in hand. Groups are first used in ascending order. */
  assign(group: number): void;
  forget(group: number): void;
}

/** Keys stay in typed arrays, where a large one is not boxed. */
export class NumberKeys implements Keys {
  /** The one in hand, then those of the groups. */
  private readonly keys: Float64Array;
  private readonly column: ScalarColumn;
  private readonly type: string;

  constructor(
    { arena, capacity }: Storage,
    store: Store,
    private readonly field: ShapeField,
  ) {
    this.keys = arena.allocate(Float64Array, capacity + 1);
    this.column = scalarOf(store, field);
    this.type = field.type.isBool ? 'boolean' : 'number';
  }

  takeRow(slot: number): number {
    this.column.read(slot, this.keys, 0);
    return this.hash();
  }

  take(key: unknown): number {
    const isFit = this.type === 'number' ? typeof key === 'number' : typeof key === 'boolean';
    if (!isFit) throwBadArgument(`A key for ${this.field.name}`, `a ${this.type}`, key);
    this.keys[0] = +(key as number);
    return this.hash();
  }

  matches(group: number): boolean {
    return this.keys[group + 1] === this.keys[0];
  }

  assign(group: number): void {
    this.keys[group + 1] = this.keys[0];
  }

  forget(): void {}

  /** Neighbouring keys get neighbouring buckets, which share a line of the cache. */
  private hash(): number {
    const key = this.keys[0] | 0;
    return (mix(key >> 4, 0) + (key & 15)) & Hash.Mask;
  }
}

/** A `Map` would make garbage as keys come and go. */
export class StringKeys implements Keys {
  private readonly keys: string[] = [];
  private readonly column: string[];
  private inHand = '';

  constructor(
    store: Store,
    private readonly field: ShapeField,
  ) {
    this.column = store.columns.objects[field.at].array as string[];
  }

  takeRow(slot: number): number {
    // An `init` can write anything to a column, and a watcher must not throw.
    const key = this.column[slot];
    return this.take(typeof key === 'string' ? key : '');
  }

  take(key: unknown): number {
    if (typeof key !== 'string') throwBadArgument(`A key for ${this.field.name}`, 'a string', key);
    this.inHand = key;
    let hash = 0;
    for (let i = 0; i < key.length; i++) hash = Math.imul(hash ^ key.charCodeAt(i), 0x01000193) ^ (hash >>> 17);
    return mix(hash & Hash.Mask, key.length);
  }

  matches(group: number): boolean {
    return this.keys[group] === this.inHand;
  }

  assign(group: number): void {
    this.keys[group] = this.inHand;
  }

  forget(group: number): void {
    this.keys[group] = '';
  }
}
