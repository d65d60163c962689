import type { NumberArray, Store } from '../internal/data.js';
import { Kind } from '../schema/fields.js';
import type { Arrivals } from './arrivals.js';
import { RowCopier } from './row-copier.js';
import type { RowSet } from './row-set.js';

// The part of a load that changes the world. Nothing here can be refused.

/** Gives the table's entities its component, with no callback. */
export function writeTable(store: Store, { members, columns, defaults }: RowSet, arrivals: Arrivals): void {
  const slots = slotsOf(members, arrivals.slotIndex.slots);
  attachAll(store, slots);
  if (columns.includes(null)) {
    for (let row = 0; row < slots.length; row++) store.columns.writeNumbers(slots[row], defaults.numbers, defaults.at);
  }
  const rows = new RowCopier(slots);
  store.definition.fields.forEach(({ type, at }, i) => {
    const values = columns[i];
    if (type.kind >= Kind.Str) {
      for (let row = 0; row < slots.length; row++)
        store.columns.writeObject(at, slots[row], (values as unknown[])[row]);
    } else if (values !== null) {
      rows.scatter(values as NumberArray, store.columns.arrays[i] as NumberArray, type.length || 1);
    }
  });
  if (store.watchers.length > 0) for (let row = 0; row < slots.length; row++) store.written(slots[row], true);
}

function slotsOf(members: Int32Array, byIndex: Int32Array): Int32Array {
  const slots = new Int32Array(members.length);
  for (let row = 0; row < members.length; row++) slots[row] = byIndex[members[row]];
  return slots;
}

function attachAll(store: Store, slots: Int32Array): void {
  for (let row = 0; row < slots.length; row++) store.attach(slots[row]);
}
