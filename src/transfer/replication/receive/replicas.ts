import type { Entity } from '../../../core/api/entity.js';
import { allocate } from '../../../core/errors.js';
import { entityFromNumber, NO_ENTITY } from '../../../core/schema/entity.js';
import type { Entities } from '../../../internal/data.js';
import { EMPTY, type IntList, withRoom } from '../arrays.js';

/** What the packet at hand does to a local slot. */
export const enum Fate {
  None,
  /** It arrives, but has an entity here already. */
  Kept,
  Spawned,
  Shown,
  /** Its handle is reserved, but it will not arrive. From here on, the packet leaves no entity in the slot. */
  Cancelled,
  Despawned,
  Hidden,
}

/** The cells of an entry. They lie together, since a large world's are seldom in the cache. */
const enum Cell {
  /** The local handle, or 0 for no entry. */
  Local,
  Remote,
  /** The server's slot. */
  Key,
  /** The local handle of the next entry in its bucket, or 0. */
  Next,
  Count,
}

/**
 * Which local entity stands for which of the server's. It is a hash table by the server's slot, with its entries by
 * local slot, so its size follows the client's world whatever slots a packet names. An entry whose entity the client
 * has despawned counts as absent.
 */
export class Replicas {
  fates: Uint8Array = allocate(Uint8Array, 0);
  /** Of the server's handles. */
  slotMask = 0;
  /** Written only so that `preload` is not optimized away. */
  preloaded = 0;
  private entries: Int32Array = EMPTY;
  /** Two cells each: the `Local` of its first entry, and that entry's `Key`. Most searches then read no entry. */
  private buckets: Int32Array = allocate(Int32Array, 2);

  constructor(private readonly entities: Entities) {}

  grow(slots: number): void {
    this.fates = withRoom(this.fates, slots);
    this.entries = withRoom(this.entries, slots * Cell.Count);
    if (2 * slots <= this.buckets.length) return;
    this.buckets = allocate(Int32Array, 2 << (32 - Math.clz32(slots - 1)));
    for (let at = 0; at + Cell.Count <= this.entries.length; at += Cell.Count)
      if (this.entries[at] !== 0) this.link(at);
  }

  /**
   * Brings the entries of these local slots into the cache. The loads of so short a loop overlap, where the work that
   * follows would wait for each in turn.
   */
  preload({ items, count }: IntList): void {
    const { entries } = this;
    let sum = 0;
    for (let k = 0; k < count; k++) sum ^= entries[items[k] * Cell.Count];
    this.preloaded = sum & 1;
  }

  /** The local handle of a slot's entry. */
  localAt(slot: number): number {
    return this.entries[slot * Cell.Count + Cell.Local];
  }

  remoteAt(slot: number): number {
    return this.entries[slot * Cell.Count + Cell.Remote];
  }

  /** Whether a replica lives in a local slot. */
  has(slot: number): boolean {
    const handle = this.entities.handles[slot];
    return handle > 0 && (slot + 1) * Cell.Count <= this.entries.length && this.localAt(slot) === handle;
  }

  isArriving(slot: number): boolean {
    return this.fates[slot] === Fate.Spawned || this.fates[slot] === Fate.Shown;
  }

  private bucketOf(key: number): number {
    return (2 * key) & (this.buckets.length - 1);
  }

  private entryOf(local: number): number {
    return (local & this.entities.slotMask) * Cell.Count;
  }

  /** The local slot of what will stand for a server's slot once the packet is applied, or -1. */
  find(key: number): number {
    const { buckets, entries } = this;
    const bucket = this.bucketOf(key);
    let local = buckets[bucket];
    if (local !== 0 && buckets[bucket + 1] === key && this.remains(local)) return local & this.entities.slotMask;
    for (; local !== 0; local = entries[this.entryOf(local) + Cell.Next]) {
      if (entries[this.entryOf(local) + Cell.Key] === key && this.remains(local)) return local & this.entities.slotMask;
    }
    return -1;
  }

  private remains(local: number): boolean {
    const slot = local & this.entities.slotMask;
    const fate = this.fates[slot];
    return fate === Fate.None ? this.entities.handles[slot] === local : fate < Fate.Cancelled;
  }

  /** The local slot for a server's handle, or -1. It also finds one that the packet takes away. */
  findHandle(remote: number): number {
    const { entries, fates } = this;
    const key = remote & this.slotMask;
    for (let local = this.buckets[this.bucketOf(key)]; local !== 0; local = entries[this.entryOf(local) + Cell.Next]) {
      const slot = local & this.entities.slotMask;
      if (this.remoteAt(slot) !== remote || entries[this.entryOf(local) + Cell.Key] !== key) continue;
      if (this.remains(local) || fates[slot] > Fate.Cancelled) return slot;
    }
    return -1;
  }

  localOf(remote: number): Entity {
    const slot = this.findHandle(remote);
    return slot < 0 ? NO_ENTITY : entityFromNumber(this.localAt(slot));
  }

  add(local: number, remote: number): void {
    const { entries } = this;
    const at = this.entryOf(local);
    this.delete(local & this.entities.slotMask);
    entries[at + Cell.Local] = local;
    entries[at + Cell.Remote] = remote;
    entries[at + Cell.Key] = remote & this.slotMask;
    this.link(at);
  }

  delete(slot: number): void {
    const { buckets, entries } = this;
    const at = slot * Cell.Count;
    const local = entries[at + Cell.Local];
    if (local === 0) return;
    entries[at + Cell.Local] = 0;
    const next = entries[at + Cell.Next];
    const bucket = this.bucketOf(entries[at + Cell.Key]);
    if (buckets[bucket] === local) {
      buckets[bucket] = next;
      buckets[bucket + 1] = entries[this.entryOf(next) + Cell.Key];
      return;
    }
    let before = this.entryOf(buckets[bucket]);
    while (entries[before + Cell.Next] !== local) before = this.entryOf(entries[before + Cell.Next]);
    entries[before + Cell.Next] = next;
  }

  private link(at: number): void {
    const { buckets, entries } = this;
    const bucket = this.bucketOf(entries[at + Cell.Key]);
    entries[at + Cell.Next] = buckets[bucket];
    buckets[bucket] = entries[at + Cell.Local];
    buckets[bucket + 1] = entries[at + Cell.Key];
  }
}
