import { beginCallbacks, fireArriving, fireTransitions } from '../lifecycle/phases.js';
import type { WorldState } from '../lifecycle/state.js';
import { Kind } from '../schema/fields.js';
import { Phase } from '../schema/hooks.js';
import type { NumberArray } from '../storage/lane.js';
import { Flag, type Store } from '../storage/store.js';
import type { Arrivals } from './arrivals.js';
import { Rows } from './rows.js';
import type { Table } from './table.js';

// The part of a load that changes the world. Nothing here can be refused.

/** Gives the table's entities its component, with no callback. */
export function writeTable(store: Store, { members, columns, defaults }: Table, arrivals: Arrivals): void {
  const slots = slotsOf(members, arrivals.roster.slots);
  attachAll(store, slots);
  if (columns.includes(null)) {
    for (let row = 0; row < slots.length; row++) store.columns.writeNumbers(slots[row], defaults.numbers, defaults.at);
  }
  const rows = new Rows(slots);
  store.definition.fields.forEach(({ type, at }, i) => {
    const values = columns[i];
    if (type.kind >= Kind.Str) {
      const { array, blank } = store.columns.objects[at];
      for (let row = 0; row < slots.length; row++) {
        while (array.length < slots[row]) array.push(blank);
        array[slots[row]] = (values as unknown[])[row];
      }
    } else if (values !== null) {
      rows.scatter(values as NumberArray, store.columns.arrays[i] as NumberArray, type.length || 1);
    }
  });
}

function slotsOf(members: Int32Array, byIndex: Int32Array): Int32Array {
  const slots = new Int32Array(members.length);
  for (let row = 0; row < members.length; row++) slots[row] = byIndex[members[row]];
  return slots;
}

function attachAll(store: Store, slots: Int32Array): void {
  for (let row = 0; row < slots.length; row++) store.attach(slots[row]);
  const { ticks } = store;
  if (ticks !== null) for (let row = 0; row < slots.length; row++) ticks.stampSlot(slots[row], true);
}

/** The phases of a spawn for each new entity, in slot order, with `loading` true. `stores` are all that they hold. */
export function announceAll(state: WorldState, stores: readonly Store[], arrivals: Arrivals): void {
  if ((stores.reduce((flags, store) => flags | store.flags, state.flags) & Flag.Arriving) === 0) return;
  const { slots } = arrivals.roster;
  const { touched, masks } = state;
  for (const { context } of stores) context.loading = true;
  for (let index = 0; index < slots.length; index++) {
    const count = masks.list(slots[index], touched);
    let { flags } = state;
    for (let i = 0; i < count; i++) flags |= state.stores[touched[i]].flags;
    if ((flags & Flag.Arriving) === 0) continue;
    beginCallbacks(state, arrivals.at(index), slots[index]);
    fireArriving(state, Phase.Add, flags, 0, count);
    fireArriving(state, Phase.Insert, flags, 0, count);
    fireTransitions(state, state.entering, flags, -1);
    state.endCallbacks();
  }
  for (const { context } of stores) context.loading = false;
}
