import type { Definition } from '../schema/component.js';
import type { Value } from '../schema/value.js';
import { countBits, lowestBit } from './bits.js';
import { Bitset } from './bitset.js';
import { ColumnSet } from './columns.js';
import type { Storage } from './storage.js';

/** What an operation must do for a component, beyond flipping its bits. */
export const enum Flag {
  /** Shifted left by a `Phase`: it has that hook. */
  Hook = 1,
  /** Shifted left by a `Phase`: it has observers of that phase. */
  Observer = 1 << 5,
  /** An `onEnter` or `onExit` observer depends on it. */
  Transition = 1 << 10,
  Numbers = 1 << 11,
  Objects = 1 << 12,
  /** An `Added` or `Changed` query names it. */
  Tracked = 1 << 13,
  /** On the world: some observer is scoped to an entity. */
  Scoped = 1 << 14,

  /** Shifted left by a `Phase`: anything listens to that phase. */
  Listener = Hook | Observer,
  Arriving = Listener * 0b00011 + Transition,
  Removing = Listener * 0b01100 + Transition,
  Despawning = Listener * 0b11100 + Transition + Scoped,
}

export interface ChangeTicks {
  /** Marks these slots of one word as changed and, if `isNew`, as added. */
  stamp(word: number, bits: number, isNew: boolean): void;
}

/** One component in one world: its columns, and its members as a bitset that always agrees with the entity masks. */
export class Store extends Bitset {
  flags = 0;
  /** The page of the entity masks that has this component's `bit`. */
  readonly mask: Int32Array;
  readonly bit: number;
  private readonly pagesHeld: Int32Array;
  private readonly pageBit: number;
  readonly columns: ColumnSet;
  ticks: ChangeTicks | null = null;

  constructor(
    storage: Storage,
    readonly definition: Definition,
    readonly id: number,
  ) {
    super(storage.arena, storage.capacity, storage.clock);
    this.columns = new ColumnSet(definition, storage.arena, storage.capacity);
    this.mask = storage.masks.page(id >> 5);
    this.bit = 1 << id;
    this.pagesHeld = storage.masks.pagesHeld;
    this.pageBit = id < 32 ? 0 : 1 << Math.min(31, id >> 5);
    this.flags = (definition.numberCount && Flag.Numbers) | (definition.objectCount && Flag.Objects);
  }

  /** Adds a slot that is not a member. */
  attach(slot: number): void {
    this.flip(slot >> 5, 1 << slot);
    this.mask[slot] |= this.bit;
    if (this.pageBit !== 0) this.pagesHeld[slot] |= this.pageBit;
  }

  /** Adds these slots of one word, all with the same row. For a component with no objects. */
  attachWord(word: number, bits: number, values: Value, at: number): void {
    const { mask, bit, pagesHeld, pageBit } = this;
    this.flip(word, bits);
    this.ticks?.stamp(word, bits, true);
    // Adding its lowest bit to a word carries through the lowest run of ones, and so clears it.
    for (let left = bits; left !== 0; ) {
      const rest = left & (left + (left & -left));
      const from = (word << 5) | lowestBit(left);
      const to = from + countBits(left ^ rest);
      this.columns.fillNumbers(from, to, values.numbers, values.at + at);
      for (let slot = from; slot < to; slot++) mask[slot] |= bit;
      if (pageBit !== 0) for (let slot = from; slot < to; slot++) pagesHeld[slot] |= pageBit;
      left = rest;
    }
  }

  /** Removes a slot that is a member. */
  detach(slot: number): void {
    this.flip(slot >> 5, 1 << slot);
    this.mask[slot] ^= this.bit;
    if (this.flags & Flag.Objects) this.columns.clearObjects(slot);
  }

  /** Writes a whole row from `values`, skipping `at` numbers and `objectAt` objects. */
  write(slot: number, values: Value, at: number, objectAt: number, isNew: boolean): void {
    const { flags } = this;
    if (flags & Flag.Numbers) this.columns.writeNumbers(slot, values.numbers, values.at + at);
    if (flags & Flag.Objects) this.columns.writeObjects(slot, values.objects, values.objectAt + objectAt);
    if (flags & Flag.Tracked) this.ticks?.stamp(slot >> 5, 1 << slot, isNew);
  }

  markChanged(slot: number): void {
    this.ticks?.stamp(slot >> 5, 1 << slot, false);
  }
}
