import type { Entity } from '../api/entity.js';
import { NO_ENTITY } from '../schema/entity.js';
import type { Storage } from '../storage/storage.js';

/** No slot: the end of a list. */
export const enum End {
  Slot = -1,
}

/**
 * For each target, the slots of its sources in link order, as a doubly linked list in columns. `first` and `last`
 * mean something only while the target has the backlink, and `next` and `previous` only while `owner` is not NO_ENTITY.
 */
export class SourceLists {
  /** The target that a source is listed under. */
  readonly owner: { [slot: number]: Entity };
  readonly first: Int32Array;
  readonly last: Int32Array;
  readonly next: Int32Array;
  readonly previous: Int32Array;

  constructor({ arena, capacity }: Storage) {
    this.owner = arena.allocate(Int32Array, capacity) as unknown as Entity[];
    this.first = arena.allocate(Int32Array, capacity);
    this.last = arena.allocate(Int32Array, capacity);
    this.next = arena.allocate(Int32Array, capacity);
    this.previous = arena.allocate(Int32Array, capacity);
  }

  reset(target: number): void {
    this.first[target] = End.Slot;
    this.last[target] = End.Slot;
  }

  append(owner: Entity, target: number, source: number): void {
    const tail = this.last[target];
    this.owner[source] = owner;
    this.previous[source] = tail;
    this.next[source] = End.Slot;
    if (tail === End.Slot) this.first[target] = source;
    else this.next[tail] = source;
    this.last[target] = source;
  }

  delete(target: number, source: number): void {
    const before = this.previous[source];
    const after = this.next[source];
    this.owner[source] = NO_ENTITY;
    if (before === End.Slot) this.first[target] = after;
    else this.next[before] = after;
    if (after === End.Slot) this.last[target] = before;
    else this.previous[after] = before;
  }
}
