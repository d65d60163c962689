import { allocate } from '../../core/errors.js';
import { nextBit, wordsFor } from '../../core/storage/bits.js';

/** A set of slots. Bit `w` of `summary` is set while `words[w]` may have a member, and none is from word `end` on. */
export class Marks {
  readonly words: Int32Array;
  readonly summary: Int32Array;
  end = 0;

  constructor(capacity: number) {
    this.words = allocate(Int32Array, wordsFor(capacity));
    this.summary = allocate(Int32Array, wordsFor(this.words.length));
  }

  /** To be called before a write to `words`. */
  touch(word: number): void {
    this.summary[word >> 5] |= 1 << word;
    if (word >= this.end) this.end = word + 1;
  }

  /** The first word at or after `from` that may have a member, or -1. */
  nextWord(from: number): number {
    return nextBit(this.summary, from, this.end);
  }

  add(slot: number): void {
    this.touch(slot >> 5);
    this.words[slot >> 5] |= 1 << slot;
  }

  /** Moves every member to `other`. */
  moveTo(other: Marks): void {
    for (let word = this.nextWord(0); word >= 0; word = this.nextWord(word + 1)) {
      other.touch(word);
      other.words[word] |= this.words[word];
    }
    this.clear();
  }

  clear(): void {
    for (let word = this.nextWord(0); word >= 0; word = this.nextWord(word + 1)) {
      this.words[word] = 0;
      this.summary[word >> 5] ^= 1 << word;
    }
    this.end = 0;
  }
}
