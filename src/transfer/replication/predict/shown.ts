import type { Entities, Store } from '../../../internal/data.js';
import type { IntList } from '../arrays.js';
import { Entry, OwnedRows } from '../receive/owned.js';

/** The predicted rows as the player had them before a packet. */
export class ShownRows extends OwnedRows {
  capture({ handles }: Entities, { items, count }: IntList): void {
    const { tables } = this;
    this.entries.count = this.top = 0;
    for (let k = 0; k < count; k++) {
      this.addEntry(0, handles[items[k]], -1, 0);
      for (let i = 0; i < tables.length; i++) {
        const at = this.addRow(tables[i], tables[i].store.has(items[k]));
        if (at >= 0) tables[i].get(items[k], this.bytes, at);
      }
    }
  }

  /** Leaves out the entities that no longer have `tag`. */
  keep({ slotMask }: Entities, tag: Store): void {
    const { items, count } = this.entries;
    for (let at = Entry.Local; at < count; at += this.stride) if (!tag.has(items[at] & slotMask)) items[at] = 0;
  }

  /** Whether it has every predicted row of these slots, which ascend. */
  covers({ handles }: Entities, slots: IntList): boolean {
    const { tables, stride } = this;
    const { items, count } = this.entries;
    for (let k = 0, at = 0; k < slots.count; k++) {
      const slot = slots.items[k];
      while (at < count && items[at + Entry.Local] !== handles[slot]) at += stride;
      if (at === count) return false;
      for (let i = 0; i < tables.length; i++)
        if (items[at + Entry.Rows + i] < 0 && tables[i].store.has(slot)) return false;
    }
    return true;
  }

  /** Whether the world now has other values in any of them. */
  differs({ handles, slotMask }: Entities): boolean {
    const { tables, bytes } = this;
    const { items, count } = this.entries;
    for (let at = 0; at < count; at += this.stride) {
      const local = items[at + Entry.Local];
      const slot = local & slotMask;
      for (let i = 0; local !== 0 && handles[slot] === local && i < tables.length; i++) {
        const row = items[at + Entry.Rows + i];
        if (row >= 0 && tables[i].store.has(slot) && tables[i].get(slot, bytes, row)) return true;
      }
    }
    return false;
  }
}
