import { allocate } from '../errors.js';
import { forget, isSame, putBack, tryCapture } from '../plain/copy.js';
import { isObject } from '../plain/objects.js';
import { wordsFor } from './bits.js';
import { unitsOf } from './columns.js';
import type { NumberArray } from './scalar-column.js';
import type { Store } from './store.js';

/** Has the last word on whether a row that differs is put back. */
export interface RowFilter {
  carries?(slot: number): boolean;
}

/** A copy of some rows of one column, by slot, which goes back once callbacks have run. */
export abstract class KeptColumn {
  /** A bit for each row that is kept. All are in the words from `from` up to `end`. */
  protected readonly rows: Int32Array;
  private from = 0;
  private end = 0;
  private filter: RowFilter | null = null;
  /** Whether every member is kept. */
  private isWhole = false;
  /** That of the component's next field. */
  next: KeptColumn | null = null;

  constructor(
    protected readonly store: Store,
    capacity: number,
  ) {
    this.rows = allocate(Int32Array, wordsFor(capacity));
  }

  /** Copies the rows from slot `from` up to `to`. */
  protected abstract save(from: number, to: number): void;
  /** Puts back those of these rows that differ and pass `isKept`, and tells the store's watchers. */
  protected abstract restore(from: number, to: number): void;
  /** A callback of this row is about to run. */
  abstract enter(slot: number): void;
  /** If it has changed the row, that is kept no longer. */
  abstract leave(slot: number): void;

  protected isKept(slot: number): boolean {
    return (
      (this.rows[slot >> 5] & this.store.words[slot >> 5] & (1 << slot)) !== 0 && this.filter?.carries?.(slot) !== false
    );
  }

  /** Whether the copy can go back with no look at what differs. */
  protected isBlind(): boolean {
    return this.isWhole && this.filter?.carries === undefined && this.store.watchers.length === 0;
  }

  /** Keeps the members that are among `slots`. */
  keepRows(slots: Int32Array, end: number): void {
    const { rows } = this;
    const { words } = this.store;
    this.isWhole = slots === words && this.end === 0;
    for (let word = 0; word < end; word++) rows[word] |= slots[word] & words[word];
    this.from = 0;
    this.end = Math.max(this.end, end);
    this.eachRun(true);
  }

  keepRow(slot: number): void {
    this.isWhole = false;
    this.from = this.end === 0 ? slot >> 5 : Math.min(this.from, slot >> 5);
    this.end = Math.max(this.end, (slot >> 5) + 1);
    this.rows[slot >> 5] |= 1 << slot;
    this.save(slot, slot + 1);
  }

  putBack(filter: RowFilter | null): void {
    if (this.end === 0) return;
    this.filter = filter;
    this.eachRun(false);
    this.filter = null;
    this.rows.fill(0, this.from, this.end);
    this.end = 0;
  }

  private eachRun(saves: boolean): void {
    const { rows, end } = this;
    for (let word = this.from; word < end; word++) {
      const first = word;
      while (word < end && rows[word] !== 0) word++;
      if (word === first) continue;
      if (saves) this.save(first << 5, word << 5);
      else this.restore(first << 5, word << 5);
    }
  }

  protected letGo(slot: number): void {
    this.isWhole = false;
    this.rows[slot >> 5] &= ~(1 << slot);
  }
}

/** A column as whole numbers, which keep their bits when they are copied. */
type Units = Int32Array | Uint16Array | Uint8Array;

function halvesOf({ buffer, byteOffset, length }: NumberArray): Uint16Array {
  return new Uint16Array(buffer, byteOffset, length);
}

/** Whether these rows are quicker to copy in one call, along with all before them. */
function isLong(from: number, to: number): boolean {
  return to - from >= 256 && 2 * from <= to;
}

class KeptNumbers extends KeptColumn {
  private readonly live: Units;
  private readonly kept: Units;
  private readonly width: number;
  /** The row of the callback that is running, as it was before. */
  private readonly aside: Int32Array;
  /** Both as 32-bit cells, to compare eight at a time. The arena pads its arrays, so there are whole eights. */
  private readonly liveCells: Int32Array;
  private readonly keptCells: Int32Array;
  /** The start of each, for the host to copy in one call. */
  private head: Units;
  private keptHead: Units;

  constructor(store: Store, capacity: number, column: NumberArray, stride: number) {
    super(store, capacity);
    [this.live, this.width] = column.BYTES_PER_ELEMENT === 2 ? [halvesOf(column), stride] : unitsOf(column, stride);
    this.kept = allocate(this.live.constructor as Int32ArrayConstructor, this.live.length + 32);
    this.aside = allocate(Int32Array, this.width);
    this.liveCells = new Int32Array(column.buffer, column.byteOffset, Math.ceil(column.byteLength / 32) * 8);
    this.keptCells = new Int32Array(this.kept.buffer, 0, this.liveCells.length);
    this.head = this.keptHead = this.live.subarray(0, 0);
  }

  /** No callback runs between two saves, so it does no harm to copy more rows than these. */
  protected save(from: number, to: number): void {
    const { live, kept, width } = this;
    const end = Math.min(to * width, live.length);
    if (!isLong(from, to)) {
      for (let at = from * width; at < end; at++) kept[at] = live[at];
      return;
    }
    if (this.head.length < end || this.head.length > 4 * end) {
      this.head = live.subarray(0, end + (end >> 3));
      this.keptHead = kept.subarray(0, this.head.length);
    }
    kept.set(this.head);
  }

  protected restore(from: number, to: number): void {
    const { liveCells: a, keptCells: b, width } = this;
    if (isLong(from, to) && this.isBlind()) {
      this.live.set(this.keptHead);
      return;
    }
    const shift = 2 - (this.live.BYTES_PER_ELEMENT >> 1);
    for (let i = (from * width) >> shift, end = Math.min((to * width) >> shift, a.length); i < end; i = (i + 8) | 0) {
      const low = (a[i] ^ b[i]) | (a[i + 1] ^ b[i + 1]) | (a[i + 2] ^ b[i + 2]) | (a[i + 3] ^ b[i + 3]);
      const high = (a[i + 4] ^ b[i + 4]) | (a[i + 5] ^ b[i + 5]) | (a[i + 6] ^ b[i + 6]) | (a[i + 7] ^ b[i + 7]);
      if ((low | high) !== 0) this.restoreUnits(i << shift, (i + 8) << shift);
    }
  }

  private restoreUnits(from: number, to: number): void {
    const { live, kept, width } = this;
    for (let at = from, end = Math.min(to, live.length); at < end; at++) {
      if (live[at] === kept[at]) continue;
      const slot = (at / width) | 0;
      if (!this.isKept(slot)) continue;
      for (let unit = at; unit < (slot + 1) * width; unit++) live[unit] = kept[unit];
      this.store.markChanged(slot);
    }
  }

  enter(slot: number): void {
    const { live, aside, width } = this;
    if (width === 1) aside[0] = live[slot];
    else for (let k = 0; k < width; k++) aside[k] = live[slot * width + k];
  }

  leave(slot: number): void {
    const { live, aside, width } = this;
    if (width === 1 && aside[0] === live[slot]) return;
    for (let k = 0; k < width; k++) if (aside[k] !== live[slot * width + k]) this.letGo(slot);
  }
}

/** It keeps which object each row has, and the plain data in that. */
class KeptObjects extends KeptColumn {
  private readonly kept: unknown[] = [];
  private readonly copies: unknown[] = [];
  /** The row that has copied each object, so that an asset which many rows share is copied once. */
  private readonly holders = new WeakMap<object, number>();
  private probed: unknown;
  private before: unknown;
  private after: unknown;

  constructor(
    store: Store,
    capacity: number,
    private readonly live: unknown[],
  ) {
    super(store, capacity);
  }

  protected save(from: number, to: number): void {
    const { live, kept, copies, holders } = this;
    while (kept.length < to) kept[copies.push(undefined) - 1] = undefined;
    for (let slot = from; slot < to; slot++) {
      if (!this.isKept(slot)) continue;
      const value = live[slot];
      const holder = isObject(value) ? (holders.get(value) ?? slot) : -1;
      const isShared = holder < 0 || (holder !== slot && kept[holder] === value);
      kept[slot] = value;
      copies[slot] = isShared ? undefined : tryCapture(value, copies[slot]);
      if (!isShared) holders.set(value as object, slot);
    }
  }

  protected restore(from: number, to: number): void {
    const { live, kept, copies } = this;
    for (let slot = from; slot < to && slot < kept.length; slot++) {
      if (this.isKept(slot) && this.differs(slot, kept[slot], copies[slot])) {
        live[slot] = kept[slot];
        putBack(copies[slot], false);
        this.store.markChanged(slot);
      }
      this.drop(slot);
    }
    this.probed = undefined;
    this.before = forget(this.before);
    this.after = forget(this.after);
  }

  enter(slot: number): void {
    if (!this.isKept(slot)) return;
    this.probed = this.live[slot];
    if (this.copies[slot] !== undefined) this.before = tryCapture(this.probed, this.before);
  }

  leave(slot: number): void {
    if (!this.isKept(slot) || !this.differs(slot, this.probed, this.copies[slot] && this.before)) return;
    this.drop(slot);
    this.letGo(slot);
  }

  private differs(slot: number, value: unknown, copy: unknown): boolean {
    if (!Object.is(this.live[slot], value)) return true;
    if (copy === undefined) return false;
    this.after = tryCapture(value, this.after);
    return !isSame(copy, this.after);
  }

  private drop(slot: number): void {
    this.kept[slot] = undefined;
    this.copies[slot] = forget(this.copies[slot]);
  }
}

/** In the order of the fields. */
export function keptColumnsOf(store: Store, capacity: number): KeptColumn[] {
  const columns = store.columns.arrays.map((array, i) =>
    Array.isArray(array)
      ? new KeptObjects(store, capacity, array)
      : new KeptNumbers(store, capacity, array, store.definition.fields[i].type.stride),
  );
  for (let i = 1; i < columns.length; i++) columns[i - 1].next = columns[i];
  return columns;
}
