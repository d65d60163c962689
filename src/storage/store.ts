import type { Component, Definition } from '../schema/component.js';
import { type Entity, NO_ENTITY } from '../schema/entity.js';
import type { Value } from '../schema/value.js';
import { Bitset } from './bitset.js';
import { ColumnSet } from './columns.js';
import type { Masks } from './masks.js';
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
  /** Marks a slot as changed and, if `isNew`, as added. */
  stampSlot(slot: number, isNew: boolean): void;
  /** The same for the component's members among the slots of `words[word]`. */
  stamp(word: number, words: Int32Array, isNew: boolean): void;
}

/** What the callbacks of one component get. Operations never nest, so one per component is enough. */
export interface Context {
  entity: Entity;
  slot: number;
  readonly component: Component;
  readonly columns: object;
  loading: boolean;
}

/** One component in one world: its columns, and its members as a bitset that always agrees with the entity masks. */
export class Store extends Bitset {
  flags = 0;
  /** The page of the entity masks that has this component's `bit`. */
  readonly mask: Int32Array;
  readonly bit: number;
  private readonly masks: Masks;
  private readonly pageBit: number;
  readonly columns: ColumnSet;
  readonly context: Context;
  ticks: ChangeTicks | null = null;

  constructor(
    storage: Storage,
    readonly definition: Definition,
    readonly id: number,
  ) {
    super(storage.arena, storage.capacity, storage.clock);
    this.columns = new ColumnSet(definition, storage.arena, storage.capacity);
    const { component } = definition;
    this.context = { entity: NO_ENTITY, slot: 0, component, columns: this.columns.byName, loading: false };
    this.mask = storage.masks.page(id >> 5);
    this.bit = 1 << id;
    this.masks = storage.masks;
    this.pageBit = id < 32 ? 0 : 1 << Math.min(31, id >> 5);
    this.raise((definition.numberCount && Flag.Numbers) | (definition.objectCount && Flag.Objects));
  }

  raise(flags: number): void {
    this.flags |= flags;
    if (this.id < 32 && flags & (Flag.Despawning | Flag.Objects)) this.masks.demanding |= this.bit;
  }

  /** From the masks, which an operation goes on to write. */
  override has(slot: number): boolean {
    return (this.mask[slot] & this.bit) !== 0;
  }

  /** Adds a slot. False if it was a member already. */
  attach(slot: number): boolean {
    const { mask, bit } = this;
    const held = mask[slot];
    if ((held & bit) !== 0) return false;
    mask[slot] = held | bit;
    if (this.pageBit !== 0) this.masks.pagesHeld[slot] |= this.pageBit;
    this.add(slot);
    return true;
  }

  /** Removes a slot, if it is a member. */
  detach(slot: number): void {
    const { mask, bit, flags } = this;
    const held = mask[slot];
    if ((held & bit) === 0) return;
    mask[slot] = held ^ bit;
    this.delete(slot);
    if (flags & Flag.Objects) this.columns.clearObjects(slot);
  }

  /** Writes a whole row from `values`, skipping `at` numbers and `objectAt` objects. */
  write(slot: number, values: Value, at: number, objectAt: number, isNew: boolean): void {
    const { flags } = this;
    if (flags & Flag.Numbers) this.columns.writeNumbers(slot, values.numbers, values.at + at);
    if (flags & (Flag.Objects | Flag.Tracked)) this.writeRest(slot, values, objectAt, isNew);
  }

  /** What `write` does beyond the numbers. */
  writeRest(slot: number, values: Value, objectAt: number, isNew: boolean): void {
    this.columns.writeObjects(slot, values.objects, values.objectAt + objectAt);
    this.ticks?.stampSlot(slot, isNew);
  }

  markChanged(slot: number): void {
    this.ticks?.stampSlot(slot, false);
  }
}
