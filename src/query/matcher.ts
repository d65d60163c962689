import type { Bitset } from '../storage/bitset.js';
import type { Storage } from '../storage/storage.js';
import type { Store } from '../storage/store.js';
import { type Clause, Test } from './terms.js';

function sorted(stores: Store[]): Store[] {
  return [...new Set(stores)].sort((a, b) => a.id - b.id);
}

/** A query's clauses as one world's bitsets. A change filter counts here only as its component. */
export class Matcher {
  readonly all: Store[];
  readonly none: Store[];
  readonly anyOf: Store[][] = [];
  /** Equal for clauses that differ only in order or repeats. */
  readonly key: string;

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
    return (this.word(slot >> 5) & (1 << slot)) !== 0;
  }
}

function union(sets: readonly Bitset[], index: number): number {
  let bits = 0;
  for (let i = 0; i < sets.length; i++) bits |= sets[i].words[index];
  return bits;
}
