import type { Component } from '../../core/api/component.js';
import type { Entity } from '../../core/api/entity.js';
import type { Schema, Values } from '../../core/api/fields.js';
import type { DeferredWorld } from '../../core/api/world.js';
import { requireFunction, throwBadArgument } from '../../core/errors.js';
import type { WorldState } from '../../core/lifecycle/state.js';
import { NO_ENTITY } from '../../core/schema/entity.js';
import type { ShapeField } from '../../core/schema/shape.js';
import { definitionOf } from '../../core/schema/value.js';
import { COUNTER_MASK } from '../../core/storage/bitset.js';
import { Chain, HashChains } from '../../core/storage/hash-chains.js';
import { type Auditable, type Check, Extension } from '../../core/storage/keyed.js';
import { RowWatcher } from '../../core/storage/row-watcher.js';
import type { Store } from '../../core/storage/store.js';
import { stateOf } from '../../core/world/world.js';
import { fieldOf } from './fields.js';
import { type Keys, NumberKeys, StringKeys } from './keys.js';
import { Heap, SlotHeaps } from './slot-heaps.js';
import { type Sorter, sorters } from './sorter.js';

/** The entities that have a component, disabled ones included, by the value of one of its fields. */
export interface Index<Key> {
  /** The one in the lowest slot, or NO_ENTITY. */
  first(key: Key): Entity;
  /** Visits those that have the key now and still do when their turn comes, in slot order. Safe under any change. */
  each(key: Key, visit: (entity: Entity, slot: number) => void): void;
  count(key: Key): number;
}

/** The cells of one group. */
const enum Group {
  /** The root of its heap or, while it is unused, the next unused group. */
  Root,
  Size,
  Count,
}

/** Each key in use has a numbered group, which `chains` finds by the key's hash. Its slots are one of `heaps`. */
class FieldIndex extends RowWatcher implements Index<unknown> {
  private readonly keys: Keys;
  private readonly chains: HashChains;
  private readonly heaps: SlotHeaps;
  private readonly sorter: Sorter;
  private readonly groups: Int32Array;
  private unused: number = Chain.End;
  /** Counts the groups opened. While it stands still, no key has moved to another group. */
  private openings = 0;

  constructor(
    private readonly state: WorldState,
    private readonly store: Store,
    private readonly field: ShapeField,
  ) {
    super();
    this.keys = field.type.isString ? new StringKeys(store, field) : new NumberKeys(state, store, field);
    this.chains = new HashChains(state);
    this.heaps = new SlotHeaps(state);
    this.sorter = sorters.of(state);
    this.groups = state.arena.allocate(Int32Array, state.capacity * Group.Count);
    this.follow(store);
  }

  first(key: unknown): Entity {
    const group = this.find(this.keys.take(key));
    return group === Chain.End ? NO_ENTITY : this.state.entities.at(this.groups[group * Group.Count + Group.Root]);
  }

  count(key: unknown): number {
    const group = this.find(this.keys.take(key));
    return group === Chain.End ? 0 : this.groups[group * Group.Count + Group.Size];
  }

  each(key: unknown, visit: (entity: Entity, slot: number) => void): void {
    requireFunction('The visitor', visit);
    let group = this.find(this.keys.take(key));
    if (group === Chain.End) return;
    const { handles, slotMask } = this.state.entities;
    const { scratch } = this.state.queries;
    const start = scratch.top;
    const visits = this.pushGroup(group);
    let { openings } = this;
    try {
      for (let k = start, end = scratch.top; k < end; k++) {
        if (openings !== this.openings) group = this.find(this.keys.take(key));
        openings = this.openings;
        const slot = visits[k] & slotMask;
        const hasKey = handles[slot] === visits[k] && group !== Chain.End && this.heaps.ownerOf(slot) === group;
        if (hasKey) visit(visits[k] as unknown as Entity, slot);
      }
    } finally {
      scratch.top = start;
    }
  }

  written(slot: number): void {
    if (!this.store.has(slot)) return;
    const { keys, heaps, groups } = this;
    const hash = keys.takeRow(slot);
    const old = heaps.ownerOf(slot);
    if (old !== Chain.End) {
      if (keys.matches(old)) return;
      this.leaving(slot);
    }
    let group = this.find(hash);
    if (group === Chain.End) group = this.open(hash);
    const at = group * Group.Count;
    groups[at + Group.Root] = heaps.add(groups[at + Group.Root], slot, group);
    groups[at + Group.Size]++;
  }

  leaving(slot: number): void {
    const { heaps, groups } = this;
    const group = heaps.ownerOf(slot);
    if (group === Chain.End) return;
    const at = group * Group.Count;
    groups[at + Group.Root] = heaps.delete(groups[at + Group.Root], slot);
    if (--groups[at + Group.Size] > 0) return;
    this.chains.delete(group);
    this.keys.forget(group);
    groups[at + Group.Root] = this.unused;
    this.unused = group;
  }

  audit(check: Check): void {
    const { store, groups, heaps } = this;
    const { capacity, topWord } = this.state.entities;
    const about = `the index by ${store.definition.name}.${this.field.name}`;
    const members = new Int32Array(store.size + 1);
    let listed = 0;
    for (let slot = 0; slot < Math.min(capacity, topWord << 5); slot++) {
      const group = heaps.ownerOf(slot);
      check(store.has(slot) === (group !== Chain.End), 'an index has the members', slot, about);
      if (group === Chain.End) continue;
      check(this.find(this.keys.takeRow(slot)) === group, 'an entity is under its key', slot, about);
      if (groups[group * Group.Count + Group.Root] !== slot) continue;
      const size = groups[group * Group.Count + Group.Size];
      heaps.list(slot, members);
      const isSound = members.subarray(0, size).every((one) => one >= slot && heaps.ownerOf(one) === group);
      check(isSound, "a key's entities start at the lowest", slot, about);
      listed += size;
    }
    check(listed === store.size, 'the counts add up', undefined, about);
  }

  /** The group of the key in hand, or -1. */
  private find(hash: number): number {
    const { chains, keys } = this;
    let group = chains.first(hash);
    while (group !== Chain.End && !keys.matches(group)) group = chains.next(group);
    return group;
  }

  /** An empty group for the key in hand. */
  private open(hash: number): number {
    const { chains, groups, unused } = this;
    const group = unused === Chain.End ? chains.size : unused;
    if (unused !== Chain.End) this.unused = groups[group * Group.Count + Group.Root];
    groups[group * Group.Count + Group.Root] = Heap.None;
    chains.add(group, hash);
    this.keys.assign(group);
    this.openings = (this.openings + 1) & COUNTER_MASK;
    return group;
  }

  /** Pushes a group's handles on the scratch space, in slot order, and returns its array. */
  private pushGroup(group: number): Int32Array {
    const { sorter, heaps } = this;
    const { handles } = this.state.entities;
    const { scratch } = this.state.queries;
    const size = this.groups[group * Group.Count + Group.Size];
    const visits = scratch.withRoom(size);
    sorter.reserve(size);
    if (!heaps.list(this.groups[group * Group.Count + Group.Root], sorter.slots)) {
      for (let k = 0; k < size; k++) sorter.keys[k] = sorter.slots[k];
      sorter.sort(size);
      heaps.straighten(sorter.slots, size);
    }
    const { slots } = sorter;
    for (let k = 0; k < size; k++) visits[scratch.top + k] = handles[slots[k]];
    scratch.top += size;
    return visits;
  }
}

class Indexes extends Map<ShapeField, FieldIndex> implements Auditable {
  audit(check: Check): void {
    for (const index of this.values()) index.audit(check);
  }
}

const indexes = /* @__PURE__ */ new Extension<Indexes, WorldState>(() => new Indexes());

/** The index on one integer, `bool`, `entityRef` or `str` field of an immutable component. Asking twice gives the same. */
export function indexBy<S extends Schema, K extends keyof S>(
  world: DeferredWorld,
  component: Component<S, false>,
  field: K,
): Index<Values<S>[K]> {
  const state = stateOf(world);
  const definition = definitionOf(component);
  const chosen = fieldOf(definition, field);
  const { isFloat, isRef, length } = chosen.type;
  if (definition.mutable) {
    throwBadArgument('An indexed component', 'defined with `immutable: true`, so that every change is seen', component);
  }
  if (isFloat || isRef || length > 0) {
    throwBadArgument('An indexed field', 'an integer, a bool, an entityRef or a str', field);
  }
  const known = indexes.of(state);
  const index = known.get(chosen) ?? new FieldIndex(state, state.storeOf(definition), chosen);
  known.set(chosen, index);
  return index;
}
