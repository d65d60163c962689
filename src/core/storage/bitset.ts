import { countBits, wordsFor } from './bits.js';

/** Counters wrap here, to stay small integers in every engine. */
export const COUNTER_MASK = 0x3fffffff;

/** Counts the journal entries of all of a world's bitsets. `era` counts the wraps of `revision`. */
export class Clock {
  revision = 0;
  era = 0;
}

/**
 * Bit `s` of `words` is set while slot `s` is a member.
 *
 * `journal` is a ring of the words that changed, so a reader can catch up in the time of the changes alone, and a
 * change costs the same whatever the number of readers. A run of changes to one word is one entry, so each reader
 * must call `checkpoint`. Once the ring has been overrun since the last such call, every reader will rescan, so nothing
 * more is recorded.
 */
export class Bitset {
  readonly words: Int32Array;
  size = 0;
  private lastWord = -1;
  /** How many more entries may follow the last checkpoint. It goes one below 0. */
  private room = 0;
  /** How many entries the journal has had, wrapped. */
  position = 0;
  readonly journal: Int32Array;
  /** Whether it has ever had a member. */
  used = false;

  constructor(
    arena: { allocate(Type: Int32ArrayConstructor, length: number): Int32Array },
    capacity: number,
    private readonly clock: Clock,
  ) {
    this.words = arena.allocate(Int32Array, wordsFor(capacity));
    // About an eighth of the words: a reader that falls further behind rescans at eight words per change.
    this.journal = arena.allocate(Int32Array, Math.max(64, 1 << (32 - Math.clz32(capacity >> 9))));
  }

  has(slot: number): boolean {
    return (this.words[slot >> 5] & (1 << slot)) !== 0;
  }

  /** For a slot that is not a member. */
  add(slot: number): void {
    const word = slot >> 5;
    this.words[word] |= 1 << slot;
    this.size++;
    if (this.room >= 0 && word !== this.lastWord) this.record(word);
  }

  /** For a slot that is a member. */
  delete(slot: number): void {
    const word = slot >> 5;
    this.words[word] ^= 1 << slot;
    this.size--;
    if (this.room >= 0 && word !== this.lastWord) this.record(word);
  }

  /** Adds the slots `from[at]` of one word. */
  addWord(word: number, from: Int32Array, at: number): void {
    this.size -= countBits(this.words, word);
    this.words[word] |= from[at];
    this.noteWord(word);
  }

  /** Deletes the slots `from[at]` of one word. */
  deleteWord(word: number, from: Int32Array, at: number): void {
    this.size -= countBits(this.words, word);
    this.words[word] &= ~from[at];
    this.noteWord(word);
  }

  private noteWord(word: number): void {
    this.size += countBits(this.words, word);
    if (this.room >= 0 && word !== this.lastWord) this.record(word);
  }

  private record(word: number): void {
    const { journal, position, clock } = this;
    journal[position & (journal.length - 1)] = word;
    this.position = (position + 1) & COUNTER_MASK;
    this.lastWord = word;
    this.room--;
    this.used = true;
    clock.revision = (clock.revision + 1) & COUNTER_MASK;
    if (clock.revision === 0) clock.era++;
  }

  /** The present position. The next change is sure to move it. */
  checkpoint(): number {
    this.lastWord = -1;
    this.room = this.journal.length;
    return this.position;
  }
}
