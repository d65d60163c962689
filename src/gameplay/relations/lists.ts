import type { Entity } from '../../core/api/entity.js';
import { NO_ENTITY } from '../../core/schema/entity.js';
import type { Storage } from '../../core/storage/storage.js';
import { Ancestry } from './ancestry.js';

/** No slot: the end of a list. */
export const enum End {
  Slot = -1,
}

/** Up to this many ancestors are quicker to walk than to look up. */
const enum Shallow {
  Depth = 64,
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
  /** Made by the first deep search for a root. */
  ancestry: Ancestry | null = null;
  /** Moves whenever an `owner` changes, other than by a restore. */
  revision = 0;
  /** Each hears of a source and an owner that it has just gained or lost, other than by a restore. */
  readonly followers: ((source: number, owner: Entity) => void)[] = [];

  constructor(private readonly storage: Storage) {
    const { arena, capacity } = storage;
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
    this.setOwner(source, owner);
    this.splice(target, source, End.Slot);
  }

  delete(target: number, source: number): void {
    this.setOwner(source, NO_ENTITY);
    this.cut(target, source);
  }

  /** Puts a listed source just ahead of `sibling`, or last. */
  move(target: number, source: number, sibling: number): void {
    this.cut(target, source);
    this.splice(target, source, sibling);
  }

  /** Leaves a target's sources with no owner, and its list still readable. */
  disown(target: number): void {
    for (let source = this.first[target]; source !== End.Slot; source = this.next[source]) {
      this.setOwner(source, NO_ENTITY);
    }
  }

  /** The slot of the last ancestor, for lists that have no cycle. */
  rootOf(slot: number): number {
    const { owner } = this;
    let root = slot;
    for (let depth = 0; owner[root] !== NO_ENTITY; depth++) {
      const ancestry = depth === Shallow.Depth ? (this.ancestry ?? this.makeAncestry()) : null;
      if (ancestry !== null) return ancestry.rootOf(root);
      root = this.storage.entities.slot(owner[root]);
    }
    return root;
  }

  private makeAncestry(): Ancestry | null {
    try {
      this.ancestry = new Ancestry(this.storage, this.owner as unknown as Int32Array);
    } catch {
      // The host has no memory for it, and walking gives the same answer.
    }
    return this.ancestry;
  }

  private setOwner(source: number, owner: Entity): void {
    const changed = owner === NO_ENTITY ? this.owner[source] : owner;
    this.owner[source] = owner;
    this.revision++;
    for (let i = 0; i < this.followers.length && changed !== NO_ENTITY; i++) this.followers[i](source, changed);
    if (this.ancestry !== null) this.ancestry.moved(source);
  }

  private splice(target: number, source: number, after: number): void {
    const before = after === End.Slot ? this.last[target] : this.previous[after];
    this.previous[source] = before;
    this.next[source] = after;
    if (before === End.Slot) this.first[target] = source;
    else this.next[before] = source;
    if (after === End.Slot) this.last[target] = source;
    else this.previous[after] = source;
  }

  private cut(target: number, source: number): void {
    const before = this.previous[source];
    const after = this.next[source];
    if (before === End.Slot) this.first[target] = after;
    else this.next[before] = after;
    if (after === End.Slot) this.last[target] = before;
    else this.previous[after] = before;
  }
}
