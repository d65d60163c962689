import type { Bitset } from '../storage/bitset.js';
import type { Storage } from '../storage/storage.js';
import type { Store } from '../storage/store.js';
import { type Clause, Test } from './clause.js';

export function sorted(stores: Store[]): Store[] {
  return [...new Set(stores)].sort((a, b) => a.id - b.id);
}

export function idsOf(stores: Store[]): string {
  return stores.map((store) => store.id).join();
}

interface MaskTest {
  readonly page: Int32Array;
  readonly wanted: number;
  readonly unwanted: number;
  readonly next: MaskTest | null;
}

/** One component's members, flipped if they are unwanted. */
interface WordTest {
  readonly words: Int32Array;
  readonly flip: number;
  readonly next: WordTest | null;
}

/** A query's clauses as one world's bitsets. A change filter counts here only as its component, and an `AnyOf` not at all. */
export class Matcher {
  readonly all: Store[];
  readonly none: Store[];
  /** Equal for clauses that differ only in order or repeats. */
  key: string;
  /** The same test on the entity masks, which is quicker for one slot. */
  maskTests: MaskTest;
  private readonly wordTests: WordTest | null = null;

  constructor(storage: Storage, clauses: readonly Clause[]) {
    const all: Store[] = [];
    const none: Store[] = [];
    for (const { test, definitions } of clauses) {
      const stores = definitions.map((definition) => storage.storeOf(definition));
      if (test !== Test.AnyOf && test !== Test.Allow) (test === Test.Without ? none : all).push(...stores);
    }
    this.all = sorted(all);
    this.none = sorted(none);
    for (const store of none) this.wordTests = { words: store.words, flip: -1, next: this.wordTests };
    for (const store of all) this.wordTests = { words: store.words, flip: 0, next: this.wordTests };
    const pages = [...new Set([...none, ...all].map((store) => store.mask))];
    if (pages.length === 0) pages.push(storage.masks.first.held);
    const bitsOn = (page: Int32Array, stores: Store[]): number =>
      stores.reduce((bits, store) => (store.mask === page ? bits | store.bit : bits), 0);
    this.maskTests = pages.reduce<MaskTest | null>(
      (next, page) => ({ page, wanted: bitsOn(page, all), unwanted: bitsOn(page, none), next }),
      null,
    ) as MaskTest;
    this.key = `${idsOf(this.all)}|${idsOf(this.none)}`;
  }

  /** Whether an entity with no components matches. If so, free slots seem to as well. */
  get matchesEmpty(): boolean {
    return this.all.length === 0;
  }

  stores(): Store[] {
    return sorted([...this.all, ...this.none]);
  }

  /** Sets one word of `into` to the matching slots among `within`, if given, and says whether that changed it. */
  writeWord(into: Int32Array, index: number, within: Bitset | null): boolean {
    let bits = within === null ? -1 : within.words[index];
    for (let test = this.wordTests; test !== null && bits !== 0; test = test.next)
      bits &= test.words[index] ^ test.flip;
    if (into[index] === bits) return false;
    into[index] = bits;
    return true;
  }

  has(slot: number): boolean {
    for (let test: MaskTest | null = this.maskTests; test !== null; test = test.next) {
      const held = test.page[slot];
      if (((~held & test.wanted) | (held & test.unwanted)) !== 0) return false;
    }
    return true;
  }

  /** The number of matches if the sizes of the stores settle it, and otherwise -1. */
  evidentCount(): number {
    const { all, none } = this;
    for (let i = 0; i < all.length; i++) if (all[i].size === 0) return 0;
    for (let i = 0; i < none.length; i++) if (none[i].size !== 0) return -1;
    return all.length === 1 ? all[0].size : -1;
  }
}

export function matcherOf(storage: Storage, clauses: readonly Clause[]): Matcher {
  return new (clauses.find((clause) => clause.matcher)?.matcher ?? Matcher)(storage, clauses);
}
