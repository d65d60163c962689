import type { Component } from '../api/component.js';
import type { Entity } from '../api/entity.js';
import type { Definition } from '../schema/component.js';
import { NO_ENTITY } from '../schema/entity.js';
import { Step, Steps } from '../schema/order.js';
import type { Value } from '../schema/value.js';
import { Bitset } from './bitset.js';
import { ColumnSet } from './columns.js';
import type { MaskPage } from './masks.js';
import type { Storage } from './storage.js';

/** What an operation must do for a component, beyond flipping its bits. Bit `Step.X` is set if that step has a listener. */
export const enum Flag {
  Numbers = 1 << Step.Count,
  Objects = Numbers << 1,
  /** It has a watcher. */
  Watched = Objects << 1,
  /** One of its watchers has `leaving`. */
  WatchedLeaving = Watched << 1,
  /** An insert has more to do than write it: it has requirements, a `ref` or a guard. */
  Planned = WatchedLeaving << 1,

  /** Any of these rules out the fast paths for one component. */
  General = Planned | Steps.Transitions,
  /** With any of these, a row needs `dropRow` before it goes. */
  Dropping = Objects | WatchedLeaving,
}

/**
 * Library code that follows a component's rows on every path, such as change ticks or an index. It hears of a write
 * before the first callback of the arrival, and of a removal after the last of the departure. It must not throw,
 * and only `leaving` may queue commands.
 */
export interface Watcher {
  /** A row has been added or, unless `isNew`, changed. */
  written(slot: number, isNew: boolean): void;
  /** The same for the members among the slots `from[at]` of one word. */
  writtenWord(word: number, from: Int32Array, at: number, isNew: boolean): void;
  /** A row is about to go, and can still be read. */
  leaving?(slot: number): void;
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
  /** Whether its hooks, and the `create` of its refs, are held back. */
  isHeld = false;
  /** The masks that have this component's `bit`. */
  readonly mask: Int32Array;
  readonly bit: number;
  readonly page: MaskPage;
  /** `Masks.far`, if the page is a far one. */
  private readonly far: Int32Array | null;
  readonly columns: ColumnSet;
  readonly context: Context;
  readonly watchers: Watcher[] = [];

  constructor(
    storage: Storage,
    readonly definition: Definition,
    readonly id: number,
  ) {
    super(storage.arena, storage.capacity, storage.clock);
    this.columns = new ColumnSet(definition, storage.arena, storage.capacity);
    const { component, requires, fields, refuseInsert } = definition;
    this.context = { entity: NO_ENTITY, slot: 0, component, columns: this.columns.byName, loading: false };
    this.page = storage.masks.page(id >> 5);
    this.page.sets.push(this);
    this.mask = this.page.held;
    this.bit = 1 << id;
    this.far = this.page.farBit === 0 ? null : storage.masks.far;
    this.setFlag(Flag.Numbers, definition.numberCount > 0);
    this.setFlag(Flag.Objects, definition.objectCount > 0);
    this.setFlag(Flag.Planned, requires.length > 0 || !!refuseInsert || fields.some(({ type }) => type.isRef));
  }

  setFlag(flag: number, on: boolean): void {
    const { page, bit } = this;
    this.flags = on ? this.flags | flag : this.flags & ~flag;
    page.setDemanding(bit, (this.flags & Steps.Death) !== 0);
    if (this.flags & Flag.Dropping) page.dropping |= bit;
  }

  /** For the life of the world. */
  watch(watcher: Watcher): void {
    this.watchers.push(watcher);
    this.setFlag(watcher.leaving ? Flag.Watched | Flag.WatchedLeaving : Flag.Watched, true);
  }

  contextFor(entity: Entity, slot: number, { loading }: { loading: boolean }): Context {
    const { context } = this;
    context.entity = entity;
    context.slot = slot;
    // Constants, since a store of any other boolean has a write barrier.
    if (loading === true) context.loading = true;
    else context.loading = false;
    return context;
  }

  /** From the masks, which an operation goes on to write. */
  override has(slot: number): boolean {
    return (this.mask[slot] & this.bit) !== 0;
  }

  /** Adds a slot, whose row is then to be written. False if it was a member already. */
  attach(slot: number): boolean {
    const { mask, bit } = this;
    const held = mask[slot];
    if ((held & bit) !== 0) return false;
    mask[slot] = held | bit;
    if (this.far !== null) this.far[slot] |= this.page.farBit;
    this.add(slot);
    return true;
  }

  /** Removes a slot, if it is a member. */
  detach(slot: number): void {
    const { mask, bit } = this;
    const held = mask[slot];
    if ((held & bit) === 0) return;
    if (this.flags & Flag.Dropping) this.dropRow(slot);
    mask[slot] = held ^ bit;
    this.delete(slot);
  }

  dropRow(slot: number): void {
    for (let i = 0; i < this.watchers.length; i++) this.watchers[i].leaving?.(slot);
    this.columns.clearObjects(slot);
  }

  /** Writes a whole row from `values`, skipping `at` numbers and `objectAt` objects. */
  write(slot: number, values: Value, at: number, objectAt: number, isNew: boolean): void {
    const { flags } = this;
    if (flags & Flag.Numbers) this.columns.writeNumbers(slot, values.numbers, values.at + at);
    if (flags & (Flag.Objects | Flag.Watched)) this.writeRest(slot, values, objectAt, isNew);
  }

  /** What `write` does beyond the numbers. */
  writeRest(slot: number, values: Value, objectAt: number, isNew: boolean): void {
    this.columns.writeObjects(slot, values.objects, values.objectAt + objectAt);
    this.written(slot, isNew);
  }

  /** Tells the watchers of a row that has been added or, unless `isNew`, changed. */
  written(slot: number, isNew: boolean): void {
    for (let i = 0; i < this.watchers.length; i++) this.watchers[i].written(slot, isNew);
  }

  /** The same for the members among the slots `from[at]` of one word. */
  writtenWord(word: number, from: Int32Array, at: number, isNew: boolean): void {
    for (let i = 0; i < this.watchers.length; i++) this.watchers[i].writtenWord(word, from, at, isNew);
  }

  markChanged(slot: number): void {
    if (this.flags & Flag.Watched) this.written(slot, false);
  }
}
