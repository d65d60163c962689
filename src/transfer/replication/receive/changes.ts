import { Change, type Rewriter, type Store } from '../../../internal/data.js';
import { EMPTY, IntList, withRoom } from '../arrays.js';

/** What a packet adds, replaces and removes, by entity, so that each entity's callbacks run as for one operation. */
export class Changes {
  /** Each local slot that has any. */
  readonly slots = new IntList();
  /** Two per change: its store's id above its `Change`, and where the same entity's next one is. */
  private readonly entries = new IntList();
  /** By slot. Like the `entries`, they hold an index + 1, or 0. */
  private first: Int32Array = EMPTY;
  private last: Int32Array = EMPTY;

  constructor(private readonly stores: readonly Store[]) {}

  grow(slots: number): void {
    this.first = withRoom(this.first, slots);
    this.last = withRoom(this.last, slots);
  }

  add(slot: number, store: Store, change: Change): void {
    const { entries, first, last } = this;
    const index = entries.count;
    entries.push((store.id << 2) | change);
    entries.push(0);
    if (first[slot] === 0) {
      this.slots.push(slot);
      first[slot] = index + 1;
    } else entries.items[last[slot]] = index + 1;
    last[slot] = index + 1;
  }

  has(slot: number, store: Store): boolean {
    const { items } = this.entries;
    for (let at = this.first[slot]; at !== 0; at = items[at]) if (items[at - 1] >> 2 === store.id) return true;
    return false;
  }

  /** Tells the rewriter of one entity's. */
  note(slot: number, rewriter: Rewriter): void {
    const { items } = this.entries;
    for (let at = this.first[slot]; at !== 0; at = items[at])
      rewriter.note(this.stores[items[at - 1] >> 2], items[at - 1] & 3);
  }

  detachRemoved(slot: number): void {
    const { items } = this.entries;
    for (let at = this.first[slot]; at !== 0; at = items[at]) {
      if ((items[at - 1] & 3) === Change.Removed) this.stores[items[at - 1] >> 2].detach(slot);
    }
  }

  clear(): void {
    const { items, count } = this.slots;
    for (let k = 0; k < count; k++) this.first[items[k]] = 0;
    this.slots.count = this.entries.count = 0;
  }
}
