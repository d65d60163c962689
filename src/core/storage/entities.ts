import type { Entity } from '../api/entity.js';
import { throwDeadEntity, throwWorldFull } from '../errors.js';
import { NO_ENTITY, requireEntity } from '../schema/entity.js';
import type { Arena } from './arena.js';
import { countBits, listWord, nextBit, wordsFor } from './bits.js';

export const enum Handle {
  /** Every handle is below this, so no engine boxes one. */
  Limit = 1 << 30,
}

/**
 * A handle is a generation, from 1 up, above a slot. `handles[slot]` is the handle while the entity is alive, the
 * complement of its last handle while the slot is free, and the complement of `handle + Limit` while it is reserved.
 *
 * The lowest free slot is taken first, to keep the columns dense. A slot whose generations have run out rests until
 * no other is free, which puts off the first repeated handle for as long as possible.
 */
export class Entities {
  readonly handles: Int32Array;
  readonly slotMask: number;
  /** Slots that are neither alive nor reserved. */
  spare: number;
  /** Slots promised to queued spawns, or to the rest of a batch. */
  reserved = 0;
  /** No slot in this word or above has been used. */
  topWord = 0;
  /** No slot in this word or above is in use. `usedWords` lowers it. */
  endWord = 0;
  /** A bit per free slot below `topWord`. No word before `cursor` has one. */
  readonly free: Int32Array;
  cursor = 0;
  /** A bit per word of `free`, set if that word may have a free slot. */
  readonly freeSummary: Int32Array;
  readonly resting: Int32Array;
  /** Counts despawns and restores. It dates a list of slots, and as a double it never wraps. */
  deaths = 0;
  /** `deaths` after the last despawn in each slot, and after the last despawn of each whole word. */
  readonly diedAt: Float64Array;
  readonly emptiedAt: Float64Array;
  /** `deaths` after the last restore, which may have given any slot to another entity. */
  restoredAt = 0;
  /** Handles from here up are of the last generation. */
  private readonly lastGeneration: number;

  constructor(
    arena: Arena,
    readonly capacity: number,
  ) {
    // At least 2, or the complement of a handle would name the same slot and pass for alive.
    const span = 1 << (32 - Math.clz32((capacity - 1) | 1));
    const words = wordsFor(capacity);
    this.handles = arena.allocate(Int32Array, Math.max(32, span));
    this.slotMask = span - 1;
    this.spare = capacity;
    this.free = arena.allocate(Int32Array, words);
    this.freeSummary = arena.allocate(Int32Array, wordsFor(words));
    this.resting = arena.allocate(Int32Array, words);
    this.diedAt = arena.allocate(Float64Array, capacity);
    this.emptiedAt = arena.allocate(Float64Array, words);
    this.lastGeneration = Handle.Limit - span;
    this.advance();
  }

  get count(): number {
    return this.capacity - this.spare - this.reserved;
  }

  /** The slot that a handle names, whether it is alive or not. */
  slot(entity: Entity): number {
    return (entity as unknown as number) & this.slotMask;
  }

  /** What is no handle is not alive. A BigInt is refused, since it may well hold the number of one that is. */
  isAlive(entity: Entity): boolean {
    if (typeof entity === 'number') return this.handles[entity & this.slotMask] === entity;
    if (typeof entity === 'bigint') requireEntity(entity);
    return false;
  }

  isReserved(entity: Entity): boolean {
    return this.handles[this.slot(entity)] === ~((entity as unknown as number) + Handle.Limit);
  }

  /** The slot of a living entity. `call` names the caller in the error. */
  liveSlot(entity: Entity, call: string): number {
    if (typeof entity !== 'number' || this.handles[entity & this.slotMask] !== entity) this.refuse(entity, call);
    return entity & this.slotMask;
  }

  private refuse(entity: Entity, call: string): never {
    if (typeof entity !== 'number') requireEntity(entity);
    throwDeadEntity(call, entity, this.isReserved(entity));
  }

  at(slot: number): Entity {
    const handle = this.handles[slot];
    return handle > 0 ? (handle as unknown as Entity) : NO_ENTITY;
  }

  /** Counts `count` slots against the capacity. Each is then had from `take`. */
  claim(count: number): void {
    if (count > this.spare) throwWorldFull(this.capacity, count, this.spare);
    this.spare -= count;
  }

  /** As `claim`, for slots that are taken later: they do not count as alive meanwhile. */
  hold(count: number): void {
    this.claim(count);
    this.reserved += count;
  }

  /** Undoes `hold`. */
  unhold(count: number): void {
    this.reserved -= count;
    this.spare += count;
  }

  /** Makes the lowest free slot alive. */
  take(): Entity {
    const { free, handles, cursor: word } = this;
    const bits = free[word];
    if (bits === 0) return this.takeFromNextWord();
    free[word] = bits & (bits - 1);
    const slot = (word << 5) | (31 - Math.clz32(bits & -bits));
    const handle = (this.slotMask - handles[slot]) | 0;
    handles[slot] = handle;
    return handle as unknown as Entity;
  }

  private takeFromNextWord(): Entity {
    this.advance();
    return this.take();
  }

  /**
   * As `take`, for the free slots of one word, until `slots` has `end` entries. It lists them there from `start` on,
   * writes the word and their bits at `groups[at]`, and returns the new length of the list.
   */
  takeWord(slots: Int32Array, start: number, end: number, groups: Int32Array, at: number): number {
    const { free, handles, slotMask } = this;
    if (free[this.cursor] === 0) this.advance();
    const word = this.cursor;
    let left = free[word];
    let count = start;
    if (left === -1 && end - start >= 32) {
      left = 0;
      count = listWord(slots, start, word << 5);
      subtractWord(handles, word, slotMask);
    }
    for (; left !== 0 && count < end; left &= left - 1) {
      const slot = (word << 5) | (31 - Math.clz32(left & -left));
      handles[slot] = (slotMask - handles[slot]) | 0;
      slots[count++] = slot;
    }
    groups[at] = word;
    groups[at + 1] = free[word] ^ left;
    free[word] = left;
    return count;
  }

  /** A handle that is not alive until `redeem`. */
  reserve(): Entity {
    this.hold(1);
    const entity = this.take();
    this.handles[this.slot(entity)] = ~((entity as unknown as number) + Handle.Limit);
    return entity;
  }

  redeem(entity: Entity): void {
    this.reserved--;
    this.handles[this.slot(entity)] = entity as unknown as number;
  }

  release(slot: number): void {
    const handle = this.handles[slot];
    this.spare++;
    this.diedAt[slot] = ++this.deaths;
    if (handle >= this.lastGeneration) {
      this.rest(slot);
    } else {
      this.handles[slot] = ~handle;
      const word = slot >> 5;
      if (this.free[word] === 0) this.noteFree(word);
      this.free[word] |= 1 << slot;
    }
  }

  /** Releases the slots `from[at]` of one word. */
  releaseWord(word: number, from: Int32Array, at: number): void {
    const { handles, lastGeneration } = this;
    let freed = from[at];
    const isWhole = freed === -1 && subtractWord(handles, word, -1) < lastGeneration;
    // One of them may be in its last generation, so put them back.
    if (freed === -1 && !isWhole) subtractWord(handles, word, -1);
    const now = ++this.deaths;
    if (isWhole) this.emptiedAt[word] = now;
    for (let left = isWhole ? 0 : freed; left !== 0; left &= left - 1) {
      const slot = (word << 5) | (31 - Math.clz32(left & -left));
      const handle = handles[slot];
      handles[slot] = ~handle;
      this.diedAt[slot] = now;
      if (handle >= lastGeneration) {
        this.rest(slot);
        freed ^= 1 << slot;
      }
    }
    this.spare += countBits(from, at);
    this.free[word] |= freed;
    this.noteFree(word);
  }

  private rest(slot: number): void {
    this.handles[slot] = ~slot;
    this.resting[slot >> 5] |= 1 << slot;
  }

  private noteFree(word: number): void {
    this.freeSummary[word >> 5] |= 1 << word;
    if (word < this.cursor) this.cursor = word;
  }

  /** Moves `cursor` to a word with a free slot. A claim has made sure that there is one. */
  private advance(): void {
    while (this.free[this.cursor] === 0) {
      this.freeSummary[this.cursor >> 5] &= ~(1 << this.cursor);
      const next = nextBit(this.freeSummary, this.cursor, this.topWord);
      if (next >= 0) this.cursor = next;
      else if (this.topWord < this.free.length) this.openWord();
      else this.wakeResting();
    }
    this.endWord = Math.max(this.endWord, this.cursor + 1);
  }

  private openWord(): void {
    const word = this.topWord++;
    const count = Math.min(32, this.capacity - (word << 5));
    for (let slot = word << 5, end = slot + count; slot < end; slot++) this.handles[slot] = ~slot;
    this.cursor = word;
    this.free[word] = count < 32 ? ~(-1 << count) : -1;
    this.noteFree(word);
  }

  private wakeResting(): void {
    const { resting } = this;
    for (let word = 0; word < resting.length; word++) {
      if (resting[word] !== 0) this.noteFree(word);
      this.free[word] = resting[word];
      resting[word] = 0;
    }
  }

  /** One past the last word that has a living or reserved slot, or a little more. A world that has shrunk scans less. */
  usedWords(): number {
    const { free, resting } = this;
    let end = Math.max(this.endWord, this.cursor + 1);
    while (end > this.cursor + 1 && (free[end - 1] | resting[end - 1]) === -1) end--;
    this.endWord = end;
    return end;
  }

  /** Writes the living slots of one word to `into[at]`. */
  writeAlive(word: number, into: Int32Array, at: number): void {
    const taken = ~(this.free[word] | this.resting[word]);
    // Only a reserved slot, or one that was never opened, is taken and not alive.
    const isEvident = this.reserved === 0 && word < this.topWord - 1;
    let bits = isEvident ? taken : 0;
    for (let left = isEvident ? 0 : taken; left !== 0; left &= left - 1) {
      if (this.handles[(word << 5) | (31 - Math.clz32(left & -left))] > 0) bits |= left & -left;
    }
    into[at] = bits;
  }
}

/**
 * Takes each handle of a word from `from`: the slot mask gives the next generation of a free slot, and -1 the
 * complement. Returns all the bits that they had.
 */
function subtractWord(handles: Int32Array, word: number, from: number): number {
  let bits = 0;
  for (let slot = word << 5, end = slot + 32; slot < end; slot += 4) {
    bits |= handles[slot] | handles[slot + 1] | handles[slot + 2] | handles[slot + 3];
    handles[slot] = from - handles[slot];
    handles[slot + 1] = from - handles[slot + 1];
    handles[slot + 2] = from - handles[slot + 2];
    handles[slot + 3] = from - handles[slot + 3];
  }
  return bits;
}
