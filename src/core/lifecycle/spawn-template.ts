import { partValue, type Value } from '../schema/value.js';
import type { Masks } from '../storage/masks.js';
import { repeat, type ScalarColumn } from '../storage/scalar-column.js';
import type { Store } from '../storage/store.js';
import type { PlanEntry } from './plan.js';

/** One number to copy, from `numbers[at]`, plus the start of the caller's values unless it is a requirement's own. */
interface Copy {
  readonly column: ScalarColumn;
  numbers: Float64Array;
  at: number;
  /** All ones, or 0 for a requirement's own value. */
  readonly startMask: number;
  readonly entry: PlanEntry;
  /** Its place in its component's row. */
  readonly index: number;
  readonly next: Copy | null;
}

interface StoreNode {
  readonly store: Store;
  readonly next: StoreNode | null;
}

/** What a new entity has on one page of the masks. */
interface MaskWrite {
  readonly page: Int32Array;
  bits: number;
  readonly next: MaskWrite | null;
}

const enum Run {
  /** From this many adjacent rows on, block copies are quicker than a loop. */
  Long = 256,
}

/**
 * A plan, flattened for spawning: a new entity has no components, so the work is the same every time. It remembers
 * where the last values were, which spares a bundle that is used again the search through its drafts.
 */
export class SpawnTemplate {
  private readonly copies: Copy | null = null;
  private readonly stores: StoreNode | null = null;
  private readonly masks: MaskWrite | null = null;
  private source: Float64Array | null = null;

  constructor(entries: readonly PlanEntry[], { far }: Masks) {
    const pages = new Map<Int32Array | null, number>();
    for (const entry of [...entries].reverse()) {
      const { store, own } = entry;
      const { numbers } = partValue(store.definition.component);
      this.stores = { store, next: this.stores };
      pages.set(store.mask, (pages.get(store.mask) ?? 0) | store.bit);
      pages.set(far, (pages.get(far) ?? 0) | store.page.farBit);
      for (let column = store.columns.firstScalar, index = 0; column !== null; column = column.next, index++) {
        this.copies = { column, numbers, at: 0, startMask: own ? 0 : -1, entry, index, next: this.copies };
      }
    }
    for (const [page, bits] of pages) if (page !== null && bits !== 0) this.masks = { page, bits, next: this.masks };
  }

  /** Writes the numbers of a new entity, which may be scattered, and attaches it. */
  write(slot: number, values: Value): void {
    if (values.numbers !== this.source) this.aimAt(values);
    const start = values.at;
    for (let copy = this.copies; copy !== null; copy = copy.next) {
      copy.column.write(slot, copy.numbers, (copy.at + (start & copy.startMask)) | 0);
    }
    for (let mask = this.masks; mask !== null; mask = mask.next) mask.page[slot] = mask.bits;
    for (let node = this.stores; node !== null; node = node.next) node.store.add(slot);
  }

  /** The numbers and masks of the new entities in `slots[start..end]`. The caller adds them to the stores, by words. */
  writeMany(slots: Int32Array, start: number, end: number, ascending: boolean, values: Value): void {
    if (values.numbers !== this.source) this.aimAt(values);
    const first = slots[start];
    const isRun = ascending && end - start >= Run.Long && slots[end - 1] - first === end - start - 1;
    const written = isRun ? start + 1 : end;
    for (let copy = this.copies; copy !== null; copy = copy.next) {
      copy.column.fill(slots, start, written, copy.numbers, copy.at + (values.at & copy.startMask));
    }
    for (let mask = this.masks; mask !== null; mask = mask.next) {
      const { page, bits } = mask;
      for (let k = start; k < written; k++) page[slots[k]] = bits;
      if (isRun) repeat(page, first, first + end - start, 1);
    }
    for (let node = this.stores; isRun && node !== null; node = node.next) {
      node.store.columns.repeatRow(first, first + end - start);
    }
  }

  private aimAt(values: Value): void {
    this.source = values.numbers;
    for (let copy = this.copies; copy !== null; copy = copy.next) {
      const { own, leaf, at } = copy.entry;
      const from = own ?? (values.scattered ? (values.leaves as Value[])[leaf] : null);
      copy.numbers = (from ?? values).numbers;
      copy.at = (from === null ? at : from.at) + copy.index;
    }
  }
}
