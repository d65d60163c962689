import type { Bitset } from '../storage/bitset.js';
import type { Storage } from '../storage/storage.js';
import type { Store } from '../storage/store.js';
import { type Clause, Test } from './terms.js';

function sorted(stores: Store[]): Store[] {
  return [...new Set(stores)].sort((a, b) => a.id - b.id);
}

interface MaskTest {
  readonly page: Int32Array;
  readonly wanted: number;
  readonly unwanted: number;
  readonly next: MaskTest | null;
}

/** A query's clauses as one world's bitsets. A change filter counts here only as its component. */
export class Matcher {
  readonly all: Store[];
  readonly none: Store[];
  readonly anyOf: Store[][] = [];
  /** Equal for clauses that differ only in order or repeats. */
  readonly key: string;
  /** The same test on the entity masks, which is quicker for one slot. `anyOf` is not part of it. */
  readonly maskTests: MaskTest;

  constructor(
    storage: Storage,
    readonly clauses: readonly Clause[],
  ) {
    const all: Store[] = [];
    const none: Store[] = [];
    for (const { test, definitions } of clauses) {
      const stores = definitions.map((definition) => storage.storeOf(definition));
      if (test === Test.AnyOf) this.anyOf.push(sorted(stores));
      else if (test !== Test.Allow) (test === Test.Without ? none : all).push(...stores);
    }
    this.all = sorted(all);
    this.none = sorted(none);
    const pages = [...new Set([...none, ...all].map((store) => store.mask))];
    if (pages.length === 0) pages.push(storage.masks.first);
    const bitsOn = (page: Int32Array, stores: Store[]): number =>
      stores.reduce((bits, store) => (store.mask === page ? bits | store.bit : bits), 0);
    this.maskTests = pages.reduce<MaskTest | null>(
      (next, page) => ({ page, wanted: bitsOn(page, all), unwanted: bitsOn(page, none), next }),
      null,
    ) as MaskTest;
    const ids = (stores: Store[]): string => stores.map((store) => store.id).join();
    this.key = [ids(this.all), ids(this.none), ...new Set(this.anyOf.map(ids).sort())].join('|');
  }

  /** Whether an entity with no components matches. If so, `word` also sets the bits of free slots. */
  get matchesEmpty(): boolean {
    return this.all.length + this.anyOf.length === 0;
  }

  stores(): Store[] {
    return sorted([...this.all, ...this.none, ...this.anyOf.flat()]);
  }

  /** The matching slots of one word. */
  word(index: number): number {
    const { all, none, anyOf } = this;
    let bits = -1;
    for (let i = 0; i < all.length; i++) bits &= all[i].words[index];
    if (bits === 0) return 0;
    bits &= ~union(none, index);
    for (let i = 0; i < anyOf.length; i++) bits &= union(anyOf[i], index);
    return bits;
  }

  has(slot: number): boolean {
    for (let test: MaskTest | null = this.maskTests; test !== null; test = test.next) {
      const held = test.page[slot];
      if (((~held & test.wanted) | (held & test.unwanted)) !== 0) return false;
    }
    return this.anyOf.length === 0 || (this.word(slot >> 5) & (1 << slot)) !== 0;
  }

  /** The number of matches if the sizes of the stores settle it, and otherwise -1. */
  evidentCount(): number {
    const { all, none } = this;
    for (let i = 0; i < all.length; i++) if (all[i].size === 0) return 0;
    for (let i = 0; i < none.length; i++) if (none[i].size !== 0) return -1;
    return all.length === 1 && this.anyOf.length === 0 ? all[0].size : -1;
  }
}

function union(sets: readonly Bitset[], index: number): number {
  let bits = 0;
  for (let i = 0; i < sets.length; i++) bits |= sets[i].words[index];
  return bits;
}
