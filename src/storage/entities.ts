import { throwBadArgument, throwDeadEntity, throwWorldFull } from '../errors.js';
import { type Entity, NO_ENTITY } from '../schema/entity.js';
import type { Arena } from './arena.js';
import { lowestBit, nextBit, wordsFor } from './bits.js';

const enum Handle {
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
  /** A bit per free slot below `topWord`. No word before `cursor` has one. */
  readonly free: Int32Array;
  cursor = 0;
  /** A bit per word of `free`, set if that word may have a free slot. */
  readonly freeSummary: Int32Array;
  readonly resting: Int32Array;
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
    this.lastGeneration = Handle.Limit - span;
    this.openWord();
  }

  get count(): number {
    return this.capacity - this.spare - this.reserved;
  }

  /** The slot that a handle names, whether it is alive or not. */
  slot(entity: Entity): number {
    return (entity as unknown as number) & this.slotMask;
  }

  isAlive(entity: Entity): boolean {
    return this.handles[(entity as unknown as number) & this.slotMask] === (entity as unknown as number);
  }

  isReserved(entity: Entity): boolean {
    return this.handles[this.slot(entity)] === ~((entity as unknown as number) + Handle.Limit);
  }

  /** The slot of a living entity. `call` names the caller in the error. */
  liveSlot(entity: Entity, call: string): number {
    const slot = (entity as unknown as number) & this.slotMask;
    if (this.handles[slot] !== (entity as unknown as number)) this.refuse(entity, call);
    return slot;
  }

  private refuse(entity: Entity, call: string): never {
    requireEntity(entity);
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

  /** Makes the lowest free slot alive. */
  take(): Entity {
    const { free, handles, cursor: word } = this;
    const bits = free[word];
    if (bits === 0) return this.takeFromNextWord();
    free[word] = bits & (bits - 1);
    const slot = (word << 5) | lowestBit(bits);
    const handle = (this.slotMask - handles[slot]) | 0;
    handles[slot] = handle;
    return handle as unknown as Entity;
  }

  private takeFromNextWord(): Entity {
    this.advance();
    return this.take();
  }

  /** Makes the slots of this word alive, if they are all free and none before them is. */
  takeWord(word: number): boolean {
    const { free, handles, slotMask } = this;
    if (free[this.cursor] === 0) this.advance();
    if (this.cursor !== word || free[word] !== -1) return false;
    free[word] = 0;
    for (let slot = word << 5, end = slot + 32; slot < end; slot++) handles[slot] = (slotMask - handles[slot]) | 0;
    return true;
  }

  /** A handle that is not alive until `redeem`. */
  reserve(): Entity {
    this.claim(1);
    this.reserved++;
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
    if (handle >= this.lastGeneration) {
      this.rest(slot);
    } else {
      this.handles[slot] = ~handle;
      const word = slot >> 5;
      if (this.free[word] === 0) this.noteFree(word);
      this.free[word] |= 1 << slot;
    }
  }

  /** Releases all 32 slots of a word. */
  releaseWord(word: number): void {
    const { handles, lastGeneration } = this;
    let freed = -1;
    for (let slot = word << 5, end = slot + 32; slot < end; slot++) {
      const handle = handles[slot];
      handles[slot] = ~handle;
      if (handle >= lastGeneration) {
        this.rest(slot);
        freed ^= 1 << slot;
      }
    }
    this.spare += 32;
    this.free[word] = freed;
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

  /** Writes the living slots of one word to `into[at]`. */
  writeAlive(word: number, into: Int32Array, at: number): void {
    let bits = 0;
    for (let bit = 0; bit < 32; bit++) if (this.handles[(word << 5) | bit] > 0) bits |= 1 << bit;
    into[at] = bits;
  }
}

export function requireEntity(given: unknown): void {
  if (typeof given !== 'number') throwBadArgument('An entity', 'a handle from `spawn`', given);
}

// What only snapshots need. These are not methods, so that other programs leave them out.

/** The living slots, ascending. */
export function listAlive({ handles, count }: Entities): Int32Array {
  const slots = new Int32Array(count);
  for (let slot = 0, index = 0; index < count; slot++) if (handles[slot] > 0) slots[index++] = slot;
  return slots;
}

/** Undoes `reserve`. The slot goes back to its previous generation, so later spawns get the handles that they would have. */
export function unreserve(entities: Entities, entity: Entity): void {
  const slot = entities.slot(entity);
  entities.redeem(entity);
  entities.handles[slot] -= entities.slotMask + 1;
  entities.release(slot);
}

/**
 * The next handles of the living slots that `count` spawns would take if every entity were despawned. The other
 * spawns would take slots that are free already. There must be room.
 */
export function chooseHeirs(entities: Entities, count: number): Int32Array {
  const { handles, free, slotMask, spare } = entities;
  const span = slotMask + 1;
  const end = entities.topWord << 5;
  const heirs = new Int32Array(Math.min(count, entities.count));
  let found = 0;
  for (let slot = 0, left = count; slot < end && left > 0; slot++) {
    if (handles[slot] > 0 && handles[slot] + span < Handle.Limit) heirs[found++] = handles[slot] + span;
    else if ((free[slot >> 5] & (1 << slot)) === 0) continue;
    left--;
  }
  // A slot in its last generation would rest, so it starts again only if nothing else is left.
  for (let slot = 0; found + spare < count; slot++) {
    if (handles[slot] + span >= Handle.Limit) heirs[found++] = span + slot;
  }
  return heirs.subarray(0, found);
}

/** As `Entities.reserve`, for a slot that has just been released. */
export function reserveFreed(entities: Entities, slot: number, handle: number): void {
  entities.claim(1);
  entities.reserved++;
  entities.free[slot >> 5] &= ~(1 << slot);
  entities.resting[slot >> 5] &= ~(1 << slot);
  entities.handles[slot] = ~(handle + Handle.Limit);
}
