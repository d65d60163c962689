import type { Entity } from '../api/entity.js';
import { allocate } from '../errors.js';
import { entityFromNumber, NO_ENTITY } from '../schema/entity.js';
import { wordsFor } from './bits.js';
import { Handle } from './entities.js';
import type { Hash, Rewindable } from './rewindable.js';
import type { Storage } from './storage.js';

/**
 * The allocator of a world at rest. `top` ends at the last word that has been used, so that worlds which differ only in
 * what undone ticks opened have equal ones. From there on the arrays mean nothing.
 */
export class Allocator {
  top = 0;
  count = 0;
  readonly handles: Int32Array;
  readonly alive: Int32Array;
  readonly resting: Int32Array;

  constructor(slots: number) {
    this.handles = allocate(Int32Array, slots);
    this.alive = allocate(Int32Array, slots >> 5);
    this.resting = allocate(Int32Array, slots >> 5);
  }

  at(slot: number): Entity {
    return slot >> 5 < this.top && this.handles[slot] > 0 ? entityFromNumber(this.handles[slot]) : NO_ENTITY;
  }

  /** The handle of a living entity, or words for a free slot. */
  describe(slot: number): number | string {
    const entry = slot >> 5 < this.top ? this.handles[slot] || ~slot : ~slot;
    if (entry !== ~slot) return entry > 0 ? entry : `free after ${~entry}`;
    return slot >> 5 < this.top && (this.resting[slot >> 5] & (1 << slot)) !== 0 ? 'resting' : 'unused';
  }
}

/** A world's handles and free slots, as state. */
export class KeptHandles implements Rewindable<Allocator> {
  readonly label = 'handles';
  /** Of the handles that have been opened, and a few more. It is kept, since making a view is garbage. */
  private view: Int32Array = new Int32Array(0);
  private readonly word = new Int32Array(1);

  constructor(private readonly storage: Storage) {}

  capture(old?: Allocator): Allocator {
    const { handles, free, resting, capacity, topWord, count } = this.storage.entities;
    if (this.view.length < topWord << 5) this.view = handles.subarray(0, (topWord + (topWord >> 3) + 8) << 5);
    const kept = old?.handles.length === this.view.length ? old : new Allocator(this.view.length);
    let used = Math.min(capacity, topWord << 5);
    while (used > 0 && handles[used - 1] === ~(used - 1) && resting[(used - 1) >> 5] === 0) used--;
    const top = wordsFor(used);
    const { alive, resting: rests } = kept;
    for (let word = 0; word < top; word++) {
      alive[word] = ~(free[word] | resting[word]);
      rests[word] = resting[word];
    }
    if (top << 5 > capacity) alive[top - 1] &= ~(-1 << capacity);
    kept.handles.set(this.view);
    kept.top = top;
    kept.count = count;
    return kept;
  }

  /** Writes, by words below `end`, the entities that a restore would take and bring. A slot with another handle is in both. */
  compare({ top, alive, handles: theirs }: Allocator, end: number, going: Int32Array, coming: Int32Array): void {
    const { handles, free, resting, topWord, capacity } = this.storage.entities;
    findOthers(handles, theirs, top, going);
    for (let word = 0; word < end; word++) {
      const other = word < top ? going[word] : -1;
      going[word] = word < topWord ? other & ~(free[word] | resting[word]) : 0;
      coming[word] = word < top ? other & alive[word] : 0;
    }
    if (end << 5 > capacity) going[end - 1] &= ~(-1 << capacity);
  }

  /**
   * `topWord` never shrinks, since queries look no further: the words above `top` become as they were when first opened,
   * which no spawn can tell from unopened ones.
   */
  restore(kept: Allocator): void {
    const { top, count, alive, resting } = kept;
    const { entities, living } = this.storage;
    const { handles, free, freeSummary, capacity, resting: rests } = entities;
    const end = Math.max(top, entities.topWord);
    handles.set(kept.handles);
    for (let slot = top << 5, last = Math.min(capacity, end << 5); slot < last; slot++) handles[slot] = ~slot;
    for (let word = 0; word < end; word++) {
      rests[word] = word < top ? resting[word] : 0;
      free[word] = word < top ? ~(alive[word] | resting[word]) : -1;
      if (free[word] !== 0) freeSummary[word >> 5] |= 1 << word;
    }
    if (end << 5 > capacity) free[end - 1] &= ~(-1 << capacity);
    for (let word = 0; living !== null && word < end; word++) {
      const wanted = word < top ? alive[word] : 0;
      if (living.words[word] === wanted) continue;
      this.word[0] = ~wanted;
      living.deleteWord(word, this.word, 0);
      if (wanted !== 0) living.addWord(word, alive, word);
    }
    entities.restoredAt = ++entities.deaths;
    entities.topWord = end;
    entities.endWord = Math.max(1, top);
    entities.cursor = 0;
    entities.spare = capacity - count;
  }

  hash({ top, handles, resting }: Allocator, hash: Hash): void {
    hash.add(top);
    hash.addInts(handles, 0, top << 5);
    hash.addInts(resting, 0, top);
  }

  encode({ top, handles, resting }: Allocator): unknown {
    return [handles.subarray(0, top << 5), resting.subarray(0, top)];
  }

  decode(data: unknown, refuse: (why: string) => never): Allocator {
    const { capacity, slotMask } = this.storage.entities;
    const [handles, resting] = Array.isArray(data) ? data : [];
    const fits =
      handles instanceof Int32Array && resting instanceof Int32Array && handles.length === resting.length * 32;
    if (!fits || resting.length > wordsFor(capacity)) refuse('its handles are damaged');
    const kept = new Allocator(handles.length);
    kept.top = resting.length;
    kept.handles.set(handles);
    kept.resting.set(resting);
    handles.forEach((entry, slot) => {
      const isResting = (resting[slot >> 5] & (1 << slot)) !== 0;
      // A free slot has the complement of its last handle, which must leave room for one more.
      const isValid = entry > 0 ? entry > slotMask && entry < Handle.Limit : ~entry < Handle.Limit - slotMask - 1;
      const namesSlot = entry !== 0 && ((entry > 0 ? entry : ~entry) & slotMask) === slot;
      const isSound =
        slot < capacity ? isValid && namesSlot && (!isResting || entry === ~slot) : entry === 0 && !isResting;
      if (!isSound) refuse(`the handle of slot ${slot} is none`);
      if (entry <= 0) return;
      kept.alive[slot >> 5] |= 1 << slot;
      kept.count++;
    });
    return kept;
  }
}

/** Writes, for each of `words` words, the slots whose entries differ. */
function findOthers(ours: Int32Array, theirs: Int32Array, words: number, into: Int32Array): void {
  for (let word = 0; word < words; word++) {
    let other = 0;
    for (let slot = word << 5, end = slot + 32; slot < end; slot = (slot + 8) | 0) {
      if (ours[slot] !== theirs[slot]) other |= 1 << slot;
      if (ours[slot | 1] !== theirs[slot | 1]) other |= 2 << slot;
      if (ours[slot | 2] !== theirs[slot | 2]) other |= 4 << slot;
      if (ours[slot | 3] !== theirs[slot | 3]) other |= 8 << slot;
      if (ours[slot | 4] !== theirs[slot | 4]) other |= 16 << slot;
      if (ours[slot | 5] !== theirs[slot | 5]) other |= 32 << slot;
      if (ours[slot | 6] !== theirs[slot | 6]) other |= 64 << slot;
      if (ours[slot | 7] !== theirs[slot | 7]) other |= 128 << slot;
    }
    into[word] = other;
  }
}
