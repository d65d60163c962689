import type { Storage } from './storage.js';

export const enum Chain {
  End = -1,
}

/** Every hash is a small integer in every engine. */
export const enum Hash {
  Mask = 0x3fffffff,
}

const enum Buckets {
  First = 16,
}

/**
 * A hash table of ids below the world's capacity, in which the caller compares the keys. Its arrays are had at the
 * start and only touched as it grows, so adding can neither fail nor make garbage.
 */
export class HashChains {
  size = 0;
  /** Per bucket, one more than its first id. Those above `mask` are 0. */
  private readonly buckets: Int32Array;
  private mask: number = Buckets.First - 1;
  /** Two cells per id: the complement of its hash, or 0 if it is absent; and the next id of its bucket. */
  private readonly cells: Int32Array;

  constructor({ arena, capacity }: Storage) {
    this.buckets = arena.allocate(Int32Array, Math.max(Buckets.First, 2 << (32 - Math.clz32(capacity - 1))));
    this.cells = arena.allocate(Int32Array, 2 * capacity);
  }

  has(id: number): boolean {
    return this.cells[2 * id] !== 0;
  }

  /** The first id with this hash. */
  first(hash: number): number {
    return this.seek(this.buckets[hash & this.mask] - 1, hash);
  }

  /** The next id with the same hash. */
  next(id: number): number {
    return this.seek(this.cells[2 * id + 1], ~this.cells[2 * id]);
  }

  private seek(from: number, hash: number): number {
    const { cells } = this;
    let id = from;
    while (id !== Chain.End && cells[2 * id] !== ~hash) id = cells[2 * id + 1];
    return id;
  }

  /** For an id that is absent. */
  add(id: number, hash: number): void {
    if (2 * this.size++ > this.mask) this.grow();
    this.cells[2 * id] = ~hash;
    this.link(id, hash & this.mask);
  }

  /** For an id that is present. */
  delete(id: number): void {
    const { buckets, cells } = this;
    const bucket = ~cells[2 * id] & this.mask;
    let before = buckets[bucket] - 1;
    if (before === id) buckets[bucket] = cells[2 * id + 1] + 1;
    else {
      while (cells[2 * before + 1] !== id) before = cells[2 * before + 1];
      cells[2 * before + 1] = cells[2 * id + 1];
    }
    cells[2 * id] = 0;
    this.size--;
  }

  private link(id: number, bucket: number): void {
    this.cells[2 * id + 1] = this.buckets[bucket] - 1;
    this.buckets[bucket] = id + 1;
  }

  /** Splits each bucket in two, in place. */
  private grow(): void {
    const { buckets, cells } = this;
    const count = this.mask + 1;
    this.mask += count;
    for (let bucket = 0; bucket < count; bucket++) {
      let id = buckets[bucket] - 1;
      buckets[bucket] = 0;
      while (id !== Chain.End) {
        const next = cells[2 * id + 1];
        this.link(id, ~cells[2 * id] & this.mask);
        id = next;
      }
    }
  }
}

/** Spreads two small integers over all the bits of a hash. */
export function mix(a: number, b: number): number {
  const sum = (Math.imul(a, 0x2c1b3c6d) + Math.imul(b, 0x297a2d39)) | 0;
  const stirred = Math.imul(sum ^ (sum >>> 15), 0x3d4d51cb);
  return (stirred ^ (stirred >>> 16)) & Hash.Mask;
}
