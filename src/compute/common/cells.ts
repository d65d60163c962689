/**
 * Space is cut into cells, and cell (x, y, z) is kept in bucket `(x + y * strideY + z * strideZ) & mask`. So there are
 * no bounds, and cells that are side by side in x have their entries side by side: a row of a search is one run. Far cells
 * share buckets, and the test of distance tells them apart. There are at least as many buckets as entities.
 *
 * It is plain data, so that workers can be given it.
 */
export interface Cells {
  readonly dimensions: number;
  /** Cells per unit of length, rounded to f32. */
  readonly scale: number;
  readonly header: Int32Array;
  /** Per bucket, its first entry. After the last bucket come the entities that are in no cell. */
  readonly starts: Int32Array;
  /** An entry per entity, by bucket and then by slot: its slot, and its position by axis. */
  readonly slots: Int32Array;
  readonly axes: readonly Float32Array[];
  /**
   * By how many cells a box reaches beyond its first in y or z, how many it may have in x before two of its rows share
   * a bucket. A wider box would meet entities twice, so its search goes through all the entries once.
   */
  readonly widest: Int32Array;
}

export const enum Header {
  Mask,
  StrideY,
  StrideZ,
  Length,
}

export const enum Extent {
  /** Positions beyond this many cells from the origin are in the outermost cell. */
  Cell = 1 << 28,
  /** The last index of `widest`, where it is 0. */
  Span = 1023,
}

/** A box of cells: its lowest and highest x, y and z. */
export const enum Box {
  Low = 0,
  High = 3,
  Length = 6,
}

/** Goes through the runs of entries that may lie in `box`, by z, then y, then x. */
export class Runs {
  readonly box: Int32Array = new Int32Array(Box.Length);
  /** The present run. */
  from = 0;
  to = 0;
  /** Whether there is one run, of every entry. */
  isWhole = false;
  private width = 0;
  private y = 0;
  private z = 0;
  /** How many buckets of the present row lie beyond the last, and so at the start. */
  private wrapped = 0;

  constructor(private readonly cells: Cells) {}

  start(): void {
    const { box } = this;
    const { header, widest } = this.cells;
    const span = Math.max(box[Box.High + 1] - box[Box.Low + 1], box[Box.High + 2] - box[Box.Low + 2]);
    const width = box[Box.High] - box[Box.Low] + 1;
    this.isWhole = width > widest[Math.min(span, Extent.Span)];
    this.width = this.isWhole ? 0 : width;
    this.wrapped = this.isWhole ? header[Header.Mask] + 1 : 0;
    this.y = box[Box.Low + 1];
    this.z = this.isWhole ? box[Box.High + 2] + 1 : box[Box.Low + 2];
    this.from = this.to = 0;
  }

  /** Moves on to the next run, which may be empty, or says that there is none. */
  next(): boolean {
    const { box, y, z } = this;
    const { header, starts } = this.cells;
    const mask = header[Header.Mask];
    let first = 0;
    let end = this.wrapped;
    if (end <= 0) {
      if (z > box[Box.High + 2]) return false;
      first = (box[Box.Low] + Math.imul(y, header[Header.StrideY]) + Math.imul(z, header[Header.StrideZ])) & mask;
      end = first + this.width;
      const isLast = y === box[Box.High + 1];
      this.y = isLast ? box[Box.Low + 1] : y + 1;
      if (isLast) this.z = z + 1;
    }
    this.wrapped = end - mask - 1;
    this.from = starts[first];
    this.to = starts[end > mask ? mask + 1 : end];
    return true;
  }
}
