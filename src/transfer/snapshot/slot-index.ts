import { allocate } from '../../core/errors.js';
import { countBits } from '../../internal/data.js';

// Throughout this folder, the busiest loops are functions of their own over typed arrays. Compiled code that touches
// a save's short-lived objects is thrown away when they are collected, so each save would start cold.

export function isAscending(list: Int32Array): boolean {
  for (let i = 1; i < list.length; i++) if (list[i] <= list[i - 1]) return false;
  return true;
}

/**
 * The slots of a snapshot's entities, ascending. An entity's place among them is its index, by which the file knows
 * it. The bitset spans only the words from the first slot to the last, so a prefab costs little in a large world.
 */
export class SlotIndex {
  readonly firstWord: number;
  readonly words: Int32Array;
  /** How many slots come before each word. */
  private readonly ranks: Int32Array;

  /** Sorts `slots`, which must all differ. */
  constructor(readonly slots: Int32Array) {
    if (!isAscending(slots)) slots.sort();
    this.firstWord = slots.length === 0 ? 0 : slots[0] >> 5;
    this.words = allocate(Int32Array, slots.length === 0 ? 0 : (slots[slots.length - 1] >> 5) - this.firstWord + 1);
    this.ranks = allocate(Int32Array, this.words.length);
    fillWords(slots, this.words, this.ranks);
  }

  /** -1 for a slot that is not among them. */
  indexOf(slot: number): number {
    const word = (slot >> 5) - this.firstWord;
    if (word < 0 || word >= this.words.length || (this.words[word] & (1 << slot)) === 0) return -1;
    return this.ranks[word] + countBits(this.words, word, ~(-1 << slot));
  }

  /** Those of the slots that are in a bitset. If all are, the result is `slots` itself. */
  within(members: Int32Array): Int32Array {
    const theirs = members.subarray(this.firstWord);
    const count = countShared(this.words, theirs);
    if (count === this.slots.length) return this.slots;
    const found = allocate(Int32Array, count);
    listShared(this.words, theirs, this.firstWord, found);
    return found;
  }
}

function fillWords(slots: Int32Array, words: Int32Array, ranks: Int32Array): void {
  for (let index = 0; index < slots.length; ) {
    const word = slots[index] >> 5;
    const at = word - (slots[0] >> 5);
    ranks[at] = index;
    if (index + 31 < slots.length && slots[index + 31] >> 5 === word) {
      words[at] = -1;
      index += 32;
    }
    for (; index < slots.length && slots[index] >> 5 === word; index++) words[at] |= 1 << slots[index];
  }
}

function countShared(ours: Int32Array, theirs: Int32Array): number {
  let count = 0;
  for (let word = 0; word < ours.length; word++) count += countBits(ours, word, theirs[word]);
  return count;
}

function listShared(ours: Int32Array, theirs: Int32Array, firstWord: number, found: Int32Array): void {
  for (let word = 0, at = 0; at < found.length; word++) {
    const base = (firstWord + word) << 5;
    for (let bits = ours[word] & theirs[word]; bits !== 0; bits &= bits - 1)
      found[at++] = base | (31 - Math.clz32(bits & -bits));
  }
}
