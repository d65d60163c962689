import { allocate } from '../../core/errors.js';
import { countBits, wordsFor } from '../../internal/data.js';
import type { Routine } from './threads.js';

/** A quicker way to list one bitset. The routine takes a range of its words, and goes on from `count[0]` slots. */
export interface Lister {
  readonly words: Int32Array;
  readonly count: Int32Array;
  readonly routine: Routine;
}

/** The members of a bitset as an ascending list, in memory that workers or wasm can read. */
export class MatchList {
  count = 0;
  /** Moves whenever the list is rewritten. */
  revision = 0;
  /** The bitset that it shows. */
  private readonly listed: Int32Array;

  constructor(
    readonly slots: Int32Array,
    private readonly lister: Lister | null = null,
  ) {
    this.listed = allocate(Int32Array, wordsFor(slots.length));
  }

  /** Rewrites the list from the first word that has changed. No word from `end` on has ever had a member. */
  update(words: Int32Array, end: number): void {
    const { listed, lister } = this;
    let first = 0;
    while (first < end && words[first] === listed[first]) first++;
    if (first === end) return;
    let at = 0;
    for (let word = 0; word < first; word++) at += countBits(words, word);
    for (let word = first; word < end; word++) listed[word] = words[word];
    this.revision++;
    if (lister === null || lister.words !== words) {
      this.count = listWords(this.slots, at, words, first, end);
      return;
    }
    lister.count[0] = at;
    lister.routine(first, end);
    this.count = lister.count[0];
  }

  /** Puts a list in `slots`, in an order of its own. The next `update` starts from nothing. */
  copy(slots: Int32Array, count: number): void {
    for (let k = 0; k < count; k++) this.slots[k] = slots[k];
    this.listed.fill(0);
    this.count = 0;
  }
}

function listWords(slots: Int32Array, at: number, words: Int32Array, first: number, end: number): number {
  for (let word = first; word < end; word++) {
    let bits = words[word];
    if (bits === -1) at = listFullWord(slots, at, word << 5);
    else for (; bits !== 0; bits &= bits - 1) slots[at++] = (word << 5) | (31 - Math.clz32(bits & -bits));
  }
  return at;
}

/** Unrolled, because this is most of the cost of a short run. */
function listFullWord(slots: Int32Array, at: number, base: number): number {
  for (let bit = 0; bit < 32; bit += 4) {
    const index = (at + bit) | 0;
    const slot = base | bit;
    slots[index] = slot;
    slots[(index + 1) | 0] = slot | 1;
    slots[(index + 2) | 0] = slot | 2;
    slots[(index + 3) | 0] = slot | 3;
  }
  return at + 32;
}
