import type { Entity } from '../../core/api/entity.js';
import { entityToNumber } from '../../core/schema/entity.js';
import { Chain, HashChains, mix } from '../../core/storage/hash-chains.js';
import type { Storage } from '../../core/storage/storage.js';

const enum Near {
  /** A source has 16 buckets side by side, which are one line of the cache. */
  Bits = 4,
  /** How many of its pairs may share one. */
  Depth = 3,
}

type Ends = { readonly [slot: number]: Entity };

/**
 * Slots of pair entities, by their two ends. A source's first pairs have hashes near each other, so that work on one
 * source misses the cache once. Those that would crowd a bucket spill over the whole table.
 */
export class PairLookup {
  private readonly chains: HashChains;
  private readonly slotMask: number;
  /** Per slot of a source, how many of its pairs have spilled. */
  private readonly spills: Int32Array;
  /** Per slot of a pair that has spilled, one more than the slot of its source. */
  private readonly spilledFrom: Int32Array;

  /** `sources` and `targets` are the columns of the links. */
  constructor(
    storage: Storage,
    private readonly sources: Ends,
    private readonly targets: Ends,
  ) {
    this.chains = new HashChains(storage);
    this.slotMask = storage.entities.slotMask;
    this.spills = storage.arena.allocate(Int32Array, storage.capacity);
    this.spilledFrom = storage.arena.allocate(Int32Array, storage.capacity);
  }

  has(slot: number): boolean {
    return this.chains.has(slot);
  }

  /** -1 if there is none. */
  find(source: Entity, target: Entity): number {
    const from = entityToNumber(source) & this.slotMask;
    const to = entityToNumber(target) & this.slotMask;
    const slot = this.search(nearHash(from, to), source, target);
    return slot !== Chain.End || !(this.spills[from] > 0) ? slot : this.search(mix(from, to), source, target);
  }

  /** For a slot that is absent. */
  add(slot: number, source: Entity, target: Entity): void {
    const { chains } = this;
    const from = entityToNumber(source) & this.slotMask;
    const to = entityToNumber(target) & this.slotMask;
    const hash = nearHash(from, to);
    let sharers = 0;
    for (let other = chains.first(hash); other !== Chain.End; other = chains.next(other)) sharers++;
    chains.add(slot, sharers < Near.Depth ? hash : mix(from, to));
    if (sharers < Near.Depth) return;
    this.spills[from]++;
    this.spilledFrom[slot] = from + 1;
  }

  /** For a slot that is present. It does not read the links, which may have been overwritten. */
  delete(slot: number): void {
    this.chains.delete(slot);
    if (this.spilledFrom[slot] === 0) return;
    this.spills[this.spilledFrom[slot] - 1]--;
    this.spilledFrom[slot] = 0;
  }

  private search(hash: number, source: Entity, target: Entity): number {
    const { chains, sources, targets } = this;
    let slot = chains.first(hash);
    while (slot !== Chain.End && (targets[slot] !== target || sources[slot] !== source)) slot = chains.next(slot);
    return slot;
  }
}

/** Folding keeps neighbouring sources on lines of their own, and spreads those that are a power of two apart. */
function nearHash(from: number, to: number): number {
  const line = from ^ (from >>> 5) ^ (from >>> 11) ^ (from >>> 17);
  return (line << Near.Bits) | (Math.imul(to, 0x2c1b3c6d) >>> (32 - Near.Bits));
}
