import { allocate } from '../../core/errors.js';
import { countBits, wordsFor } from '../../internal/data.js';
import { sharedArray } from './shared-array.js';

/** The members of a bitset as an ascending list that workers can read. `listed` is the bitset that it shows. */
export class SlotList {
  readonly slots: Int32Array;
  private readonly listed: Int32Array;

  constructor(capacity: number) {
    this.slots = sharedArray(Int32Array, capacity);
    this.listed = allocate(Int32Array, wordsFor(capacity));
  }

  /** Rewrites the list from the first word that has changed. No word from `end` on has ever had a member. */
  update(words: Int32Array, end: number): void {
    const { slots, listed } = this;
    let first = 0;
    while (first < end && words[first] === listed[first]) first++;
    if (first === end) return;
    let at = 0;
    for (let word = 0; word < first; word++) at += countBits(words, word);
    for (let word = first; word < end; word++) {
      let bits = words[word];
      listed[word] = bits;
      if (bits === -1) at = listFullWord(slots, at, word << 5);
      else for (; bits !== 0; bits &= bits - 1) slots[at++] = (word << 5) | (31 - Math.clz32(bits & -bits));
    }
  }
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
