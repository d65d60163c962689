import type { Entity } from '../../api/entity.js';
import { allocate } from '../../errors.js';
import type { Entities } from '../../internal/data.js';
import { entityFromNumber, NO_ENTITY } from '../../schema/entity.js';
import { EMPTY, withRoom } from '../arrays.js';

/** What the packet at hand does to a local slot. */
export const enum Fate {
  None,
  /** A fresh packet has named it again. */
  Kept,
  Spawned,
  Shown,
  /** Its handle is reserved, but it will not arrive. From here on, the packet leaves no entity in the slot. */
  Cancelled,
  Despawned,
  Hidden,
}

/**
 * Which local entity stands for which of the server's. It is a hash table by the server's slot, with its entries by
 * local slot, so its size follows the client's world whatever slots a packet names. An entry whose entity the client
 * has despawned counts as absent.
 */
export class Replicas {
  fates: Uint8Array = allocate(Uint8Array, 0);
  /** The local handle of each entry, or 0. */
  locals: Int32Array = EMPTY;
  remotes: Int32Array = EMPTY;
  /** Of the server's handles. */
  slotMask = 0;
  private keys: Int32Array = EMPTY;
  /** These two hold a local slot + 1, or 0. */
  private buckets: Int32Array = allocate(Int32Array, 1);
  private next: Int32Array = EMPTY;

  constructor(private readonly entities: Entities) {}

  grow(slots: number): void {
    this.fates = withRoom(this.fates, slots);
    this.locals = withRoom(this.locals, slots);
    this.remotes = withRoom(this.remotes, slots);
    this.keys = withRoom(this.keys, slots);
    this.next = withRoom(this.next, slots);
    if (slots <= this.buckets.length) return;
    this.buckets = allocate(Int32Array, 1 << (32 - Math.clz32(slots - 1)));
    for (let slot = 0; slot < this.locals.length; slot++) if (this.locals[slot] !== 0) this.link(slot);
  }

  /** Whether a replica lives in a local slot. */
  has(slot: number): boolean {
    return slot < this.locals.length && this.locals[slot] > 0 && this.entities.handles[slot] === this.locals[slot];
  }

  isArriving(slot: number): boolean {
    return this.fates[slot] === Fate.Spawned || this.fates[slot] === Fate.Shown;
  }

  /** The local slot of what will stand for a server's slot once the packet is applied, or -1. */
  find(key: number): number {
    const { buckets, next, keys, fates, locals } = this;
    for (let slot = buckets[key & (buckets.length - 1)] - 1; slot >= 0; slot = next[slot] - 1) {
      if (keys[slot] !== key) continue;
      const fate = fates[slot];
      if (fate === Fate.None ? this.entities.handles[slot] === locals[slot] : fate < Fate.Cancelled) return slot;
    }
    return -1;
  }

  /** The local slot for a server's handle, or -1. It also finds one that the packet takes away. */
  findHandle(remote: number): number {
    const { buckets, next, remotes, keys, fates } = this;
    const key = remote & this.slotMask;
    for (let slot = buckets[key & (buckets.length - 1)] - 1; slot >= 0; slot = next[slot] - 1) {
      if (remotes[slot] !== remote || keys[slot] !== key) continue;
      if (this.has(slot) || (fates[slot] !== Fate.None && fates[slot] !== Fate.Cancelled)) return slot;
    }
    return -1;
  }

  localOf(remote: number): Entity {
    const slot = this.findHandle(remote);
    return slot < 0 ? NO_ENTITY : entityFromNumber(this.locals[slot]);
  }

  add(slot: number, local: number, remote: number): void {
    this.delete(slot);
    this.locals[slot] = local;
    this.remotes[slot] = remote;
    this.keys[slot] = remote & this.slotMask;
    this.link(slot);
  }

  delete(slot: number): void {
    const { buckets, next } = this;
    if (this.locals[slot] === 0) return;
    this.locals[slot] = 0;
    const bucket = this.keys[slot] & (buckets.length - 1);
    let before = buckets[bucket] - 1;
    if (before === slot) {
      buckets[bucket] = next[slot];
      return;
    }
    while (next[before] !== slot + 1) before = next[before] - 1;
    next[before] = next[slot];
  }

  private link(slot: number): void {
    const bucket = this.keys[slot] & (this.buckets.length - 1);
    this.next[slot] = this.buckets[bucket];
    this.buckets[bucket] = slot + 1;
  }
}
