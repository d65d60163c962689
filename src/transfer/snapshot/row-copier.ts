import { allocate } from '../../core/errors.js';
import { type NumberArray, type Units, unitsOf } from '../../internal/data.js';

/** The slots of a component's rows, in row order. */
export class RowCopier {
  /** Whether the slots follow one another, so that a column is one block. */
  private readonly isRun: boolean;

  constructor(readonly slots: Int32Array) {
    this.isRun = isRun(slots);
  }

  /** These rows of a column of `stride` numbers per slot, end to end. It may be a view of the column. */
  gather(column: NumberArray, stride: number): Units {
    const { slots } = this;
    const [from, width] = unitsOf(column, stride);
    if (this.isRun) return from.subarray(slots[0] * width, (slots[0] + slots.length) * width);
    const to = allocate<Units>(from.BYTES_PER_ELEMENT === 4 ? Int32Array : Uint8Array, slots.length * width);
    gatherUnits(from, to, slots, width);
    return to;
  }

  /** The inverse of `gather`. `packed` has the column's type. */
  scatter(packed: NumberArray, column: NumberArray, stride: number): void {
    const { slots } = this;
    const [from] = unitsOf(packed, stride);
    const [to, width] = unitsOf(column, stride);
    if (this.isRun) to.set(from, slots[0] * width);
    else scatterUnits(from, to, slots, width);
  }
}

function isRun(slots: Int32Array): boolean {
  for (let row = 1; row < slots.length; row++) if (slots[row] !== slots[row - 1] + 1) return false;
  return slots.length > 0;
}

function gatherUnits(from: Units, to: Units, slots: Int32Array, width: number): void {
  for (let row = 0, at = 0; row < slots.length; row++) {
    for (let unit = slots[row] * width, end = unit + width; unit < end; unit++) to[at++] = from[unit];
  }
}

function scatterUnits(from: Units, to: Units, slots: Int32Array, width: number): void {
  for (let row = 0, at = 0; row < slots.length; row++) {
    for (let unit = slots[row] * width, end = unit + width; unit < end; unit++) to[unit] = from[at++];
  }
}
