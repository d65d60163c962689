import { allocate } from '../errors.js';
import { countBits, listWord, nextBit, wordsFor } from '../storage/bits.js';
import type { SlotList } from './slot-list.js';

export const enum Range {
  /** Above every word. */
  None = 1 << 29,
}

/**
 * A set of slots as a bitset, and on demand as an ascending list. Bit `w` of `summary` is set while `words[w]` is not
 * 0. The list is right except for the words from `low` to `high`.
 */
export class Selection {
  size = 0;
  /** Moves whenever the list is rewritten. */
  revision = 0;
  /** The members of each word. */
  protected readonly counts: Uint8Array;
  protected low: number = Range.None;
  protected high = -1;

  constructor(
    readonly words: Int32Array,
    /** Current after `matches`. It is not in the arena: moving part of a shared buffer is many times slower. */
    readonly list: SlotList,
    readonly summary: Int32Array = allocate(Int32Array, wordsFor(words.length)),
  ) {
    this.counts = allocate(Uint8Array, words.length);
  }

  /** To be called after each write to `words`. */
  noteChange(word: number): void {
    const before = this.counts[word];
    const count = countBits(this.words, word);
    this.counts[word] = count;
    this.size += count - before;
    if (before !== count && Math.min(before, count) === 0) this.summary[word >> 5] ^= 1 << word;
    if (word < this.low) this.low = word;
    if (word > this.high) this.high = word;
  }

  /** The first word at or after `from` that has a member, or -1. */
  nextWord(from: number, end: number): number {
    return nextBit(this.summary, from, end);
  }

  /** Writes `column[slot]` for each member, in order, to `to` from `start` on. It needs no list. */
  pick(column: Int32Array, to: Int32Array, start: number): void {
    const { words } = this;
    const end = start + this.size;
    for (let at = start, word = -1; at < end; ) {
      word = this.nextWord(word + 1, words.length);
      const base = word << 5;
      let bits = words[word];
      for (let slot = base; bits === -1 && slot < base + 32; slot += 4, at += 4) {
        to[at] = column[slot];
        to[at + 1] = column[slot + 1];
        to[at + 2] = column[slot + 2];
        to[at + 3] = column[slot + 3];
      }
      if (bits !== -1) for (; bits !== 0; bits &= bits - 1) to[at++] = column[base | (31 - Math.clz32(bits & -bits))];
    }
  }

  matches(): SlotList {
    if (this.high >= 0) this.rewrite();
    this.list.stamp();
    return this.list;
  }

  protected rewrite(): void {
    const { words, size, list } = this;
    list.reserve(size);
    const { slots, count } = list;
    const end = this.high + 1;
    const tail = firstAtLeast(slots, count, end << 5);
    let at = firstAtLeast(slots, tail, this.low << 5);
    if (size !== count && tail < count) slots.copyWithin(tail + size - count, tail, count);
    for (let word = this.low; word < end; word++) {
      if (words[word] === 0) word = this.nextWord(word, end);
      if (word < 0) break;
      const base = word << 5;
      let bits = words[word];
      if (bits === -1) at = listWord(slots, at, base);
      else for (; bits !== 0; bits &= bits - 1) slots[at++] = base | (31 - Math.clz32(bits & -bits));
    }
    list.count = size;
    this.revision++;
    this.low = Range.None;
    this.high = -1;
  }
}

function firstAtLeast(sorted: Int32Array, count: number, wanted: number): number {
  let low = 0;
  let high = count;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < wanted) low = middle + 1;
    else high = middle;
  }
  return low;
}
