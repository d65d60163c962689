import { countBits, lowestBit } from '../storage/bits.js';

export function isAscending(list: Int32Array): boolean {
  for (let i = 1; i < list.length; i++) if (list[i] <= list[i - 1]) return false;
  return true;
}

/**
 * The slots of a snapshot's entities, ascending. An entity's place among them is its index, by which the file knows
 * it. The bitset spans only the words from the first slot to the last, so a prefab costs little in a large world.
 */
export class Roster {
  readonly firstWord: number;
  readonly words: Int32Array;
  /** How many slots come before each word. */
  private readonly ranks: Int32Array;

  /** Sorts `slots`, which must all differ. */
  constructor(readonly slots: Int32Array) {
    if (!isAscending(slots)) slots.sort();
    const firstWord = slots.length === 0 ? 0 : slots[0] >> 5;
    const words = new Int32Array(slots.length === 0 ? 0 : (slots[slots.length - 1] >> 5) - firstWord + 1);
    const ranks = new Int32Array(words.length);
    for (let index = 0; index < slots.length; ) {
      const word = slots[index] >> 5;
      ranks[word - firstWord] = index;
      let bits = 0;
      if (index + 31 < slots.length && slots[index + 31] >> 5 === word) {
        bits = -1;
        index += 32;
      }
      for (; index < slots.length && slots[index] >> 5 === word; index++) bits |= 1 << slots[index];
      words[word - firstWord] = bits;
    }
    this.firstWord = firstWord;
    this.words = words;
    this.ranks = ranks;
  }

  /** -1 for a slot that is not on the roster. */
  indexOf(slot: number): number {
    const word = (slot >> 5) - this.firstWord;
    if (word < 0 || word >= this.words.length || (this.words[word] & (1 << slot)) === 0) return -1;
    return this.ranks[word] + countBits(this.words[word] & ~(-1 << slot));
  }

  /** Those of the slots that are in a bitset. If all are, the result is `slots` itself. */
  within(members: Int32Array): Int32Array {
    const { words, firstWord } = this;
    let count = 0;
    for (let word = 0; word < words.length; word++) count += countBits(words[word] & members[firstWord + word]);
    if (count === this.slots.length) return this.slots;
    const found = new Int32Array(count);
    for (let word = 0, at = 0; at < count; word++) {
      const base = (firstWord + word) << 5;
      for (let bits = words[word] & members[firstWord + word]; bits !== 0; bits &= bits - 1) {
        found[at++] = base | lowestBit(bits);
      }
    }
    return found;
  }
}
