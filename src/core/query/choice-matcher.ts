import type { Bitset } from '../storage/bitset.js';
import type { Storage } from '../storage/storage.js';
import type { Store } from '../storage/store.js';
import { type Clause, Test } from './clause.js';
import { idsOf, Matcher, sorted } from './matcher.js';

/** A matcher whose clauses may have an `AnyOf`. */
export class ChoiceMatcher extends Matcher {
  /** A match is in at least one bitset of each. */
  readonly anyOf: Bitset[][];
  private readonly options: Store[];

  constructor(storage: Storage, clauses: readonly Clause[]) {
    super(storage, clauses);
    const groups = clauses
      .filter(({ test, vias }) => test === Test.AnyOf && !vias)
      .map(({ definitions }) => sorted(definitions.map((definition) => storage.storeOf(definition))));
    this.anyOf = groups;
    this.options = groups.flat();
    this.key = [this.key, ...new Set(groups.map(idsOf).sort())].join('|');
    // A second test tells a loop that the masks do not settle it.
    const { page, wanted, unwanted } = this.maskTests;
    this.maskTests = { page, wanted, unwanted, next: this.maskTests };
  }

  override get matchesEmpty(): boolean {
    return this.all.length + this.anyOf.length === 0;
  }

  override stores(): Store[] {
    return sorted([...super.stores(), ...this.options]);
  }

  override writeWord(into: Int32Array, index: number, within: Bitset | null): boolean {
    const { anyOf } = this;
    const before = into[index];
    super.writeWord(into, index, within);
    let bits = into[index];
    for (let i = 0; i < anyOf.length; i++) {
      let any = 0;
      for (let k = 0; k < anyOf[i].length; k++) any |= anyOf[i][k].words[index];
      bits &= any;
    }
    into[index] = bits;
    return bits !== before;
  }

  override has(slot: number): boolean {
    const { anyOf } = this;
    for (let i = 0; i < anyOf.length; i++) if (!isInAny(anyOf[i], slot)) return false;
    return super.has(slot);
  }

  override evidentCount(): number {
    return -1;
  }
}

export function isInAny(sets: readonly Bitset[], slot: number): boolean {
  for (let i = 0; i < sets.length; i++) if (sets[i].has(slot)) return true;
  return false;
}
