import { allocate } from '../../core/errors.js';
import type { Scratch } from '../../core/query/query.js';
import { Range, Selection } from '../../core/query/selection.js';
import type { SlotList } from '../../core/query/slot-list.js';
import { nextBit, wordsFor } from '../../core/storage/bits.js';

/** The cells of one changed word in the scratch space. */
const enum Patch {
  Word,
  /** Where its members begin in the old list, and where they end. */
  Start,
  End,
  /** How far the members that follow it move. */
  Shift,
  Length,
}

/**
 * A selection for changes that are few and far between, as those of a squad's members are. It lists only the words that
 * have changed, and moves the stretches between them.
 */
export class PatchedSelection extends Selection {
  /** A bit per word that has changed since the list was made. */
  private readonly changed: Int32Array;
  private changes = 0;
  /** How many members each of those words has in the list. */
  private readonly listed: Uint8Array;

  constructor(
    capacity: number,
    list: SlotList,
    private readonly scratch: Scratch,
  ) {
    super(allocate(Int32Array, wordsFor(capacity)), list);
    this.changed = allocate(Int32Array, this.summary.length);
    this.listed = allocate(Uint8Array, this.words.length);
  }

  override noteChange(word: number): void {
    if ((this.changed[word >> 5] & (1 << word)) === 0) {
      this.changed[word >> 5] |= 1 << word;
      this.listed[word] = this.counts[word];
      this.changes++;
    }
    super.noteChange(word);
  }

  protected override rewrite(): void {
    const { changed, low, high } = this;
    // Finding the stretches takes a look at every word.
    if (4 * this.changes < high - low && 16 * this.size > high) this.patch();
    else super.rewrite();
    for (let at = low >> 5; at <= high >> 5; at++) changed[at] = 0;
    this.changes = 0;
  }

  private patch(): void {
    const { list, words, scratch } = this;
    const patches = scratch.withRoom(Patch.Length * (this.changes + 1));
    list.reserve(this.size);
    const { slots } = list;
    const first = scratch.top;
    const end = this.plan(patches, first);
    patches[end + Patch.Start] = list.count;
    // In this order no stretch lands on one that has yet to move.
    for (let at = first; at < end; at += Patch.Length) if (patches[at + Patch.Shift] < 0) shift(slots, patches, at);
    for (let at = end - Patch.Length; at >= first; at -= Patch.Length) {
      if (patches[at + Patch.Shift] > 0) shift(slots, patches, at);
    }
    for (let at = first, moved = 0; at < end; moved = patches[at + Patch.Shift], at += Patch.Length) {
      const word = patches[at + Patch.Word];
      let to = patches[at + Patch.Start] + moved;
      for (let bits = words[word]; bits !== 0; bits &= bits - 1)
        slots[to++] = (word << 5) | (31 - Math.clz32(bits & -bits));
    }
    list.count = this.size;
    this.revision++;
    this.low = Range.None;
    this.high = -1;
  }

  /** Writes a patch for each changed word from `patches[first]` on, and returns where they end. */
  private plan(patches: Int32Array, first: number): number {
    const { changed, counts, listed } = this;
    const end = this.high + 1;
    let at = first;
    let place = 0;
    let moved = 0;
    for (let word = nextBit(changed, this.low, end), from = 0; word >= 0; word = nextBit(changed, from, end)) {
      for (; from < word; from++) place = (place + counts[from]) | 0;
      from++;
      patches[at + Patch.Word] = word;
      patches[at + Patch.Start] = place;
      place += listed[word];
      moved += counts[word] - listed[word];
      patches[at + Patch.End] = place;
      patches[at + Patch.Shift] = moved;
      at += Patch.Length;
    }
    return at;
  }
}

/** Moves the stretch between one patch and the next. */
function shift(slots: Int32Array, patches: Int32Array, at: number): void {
  const start = patches[at + Patch.End];
  slots.copyWithin(start + patches[at + Patch.Shift], start, patches[at + Patch.Length + Patch.Start]);
}
