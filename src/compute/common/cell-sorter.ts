import type { Core } from '../../internal/core.js';
import { type Cells, Entry, Extent, Header } from './cells.js';
import type { MatchList } from './match-list.js';

/** Where the positions are: coordinate `a` of a slot is `axes[a][slot * stride]`. */
export interface Positions {
  readonly axes: readonly Float32Array[];
  readonly stride: number;
}

/** The two halves of an update. A kernel brings quicker ones, in WebAssembly, that leave the same bits. */
export interface Sorting {
  /** Whether any position differs from the one in `seen`. */
  hasMoved(list: MatchList): boolean;
  /** Fills `seen` and `places`, and the `starts` and `entries` of the cells. */
  sort(list: MatchList, buckets: number): void;
}

const FEWEST_BUCKETS = 16;
/** In three dimensions, a box that reaches further than this goes through every entry. */
const LONGEST_SPAN_3D = 63;
/** The multiples of these keep far from whole numbers, so rows that are close get buckets that are not. */
const SPREAD_Y = 0.618_033_988_749_895;
const SPREAD_Z = 0.414_213_562_373_095;
const NAN_BITS = -1;
/** A sort needs three more than there are buckets, and goes through them four at a time. */
export const SPARE_STARTS = 4;

export const bucketsFor = (count: number): number => 1 << (32 - Math.clz32(Math.max(count, FEWEST_BUCKETS) - 1));

const bitsOf = ({ buffer, byteOffset, length }: Float32Array): Int32Array => new Int32Array(buffer, byteOffset, length);

/** Keeps `cells` in step with a list of slots and their positions, by a counting sort. */
export class CellSorter implements Sorting {
  readonly cells: Cells;
  /** How many entries there are, in a cell or not. */
  count = 0;
  /** The entry after the last that there can be. It is near nothing. */
  readonly nowhere: number;
  private readonly bits: Int32Array[];
  /** The entries in the order of the list, each with its bucket for its slot. */
  readonly seen: Int32Array;
  /** By slot, the index of its entry. */
  readonly places: Int32Array;
  private list: MatchList | null = null;
  private revision = 0;

  constructor(
    { arena, capacity }: Core,
    readonly positions: Positions,
    scale: number,
  ) {
    this.cells = {
      dimensions: positions.axes.length,
      scale,
      header: arena.allocate(Int32Array, Header.Length),
      starts: arena.allocate(Int32Array, bucketsFor(capacity) + SPARE_STARTS),
      entries: arena.allocate(Int32Array, (capacity + 1) * Entry.Length),
      widest: arena.allocate(Int32Array, Extent.Span + 1),
    };
    this.nowhere = capacity;
    this.cells.entries[capacity * Entry.Length + Entry.Position] = NAN_BITS;
    this.bits = positions.axes.map(bitsOf);
    this.places = arena.allocate(Int32Array, capacity);
    this.seen = arena.allocate(Int32Array, capacity * Entry.Length);
  }

  /** Sorts afresh, so the order owes nothing to the past, unless nothing has changed. */
  update(list: MatchList, buckets: number, by: Sorting = this): void {
    const isResized = buckets !== this.cells.header[Header.Mask] + 1;
    if (!isResized && list === this.list && list.revision === this.revision && !by.hasMoved(list)) return;
    if (isResized) this.layOut(buckets);
    // A sort that loses a worker is left half done.
    this.list = null;
    by.sort(list, buckets);
    this.list = list;
    this.revision = list.revision;
    this.count = list.count;
  }

  sort(list: MatchList, buckets: number): void {
    const { starts } = this.cells;
    starts.fill(0, 0, buckets + SPARE_STARTS);
    this.countBuckets(list);
    accumulate(starts, buckets + SPARE_STARTS);
    this.place(list);
  }

  hasMoved({ slots, count }: MatchList): boolean {
    const { seen, bits } = this;
    const { stride } = this.positions;
    const xs = bits[0];
    const ys = bits[1];
    const zs = bits.length > 2 ? bits[2] : null;
    for (let k = 0, at = Entry.Position; k < count; k++, at += Entry.Length) {
      const index = Math.imul(slots[k], stride);
      if (xs[index] !== seen[at] || ys[index] !== seen[at + 1] || (zs !== null && zs[index] !== seen[at + 2]))
        return true;
    }
    return false;
  }

  private layOut(buckets: number): void {
    const { header, widest, dimensions } = this.cells;
    const mask = buckets - 1;
    const strideY = (buckets * SPREAD_Y) | 1;
    const strideZ = dimensions > 2 ? (buckets * SPREAD_Z) | 1 : 0;
    const apart = (y: number, z: number): number => {
      const ahead = (Math.imul(y, strideY) + Math.imul(z, strideZ)) & mask;
      return Math.min(ahead, buckets - ahead);
    };
    header[Header.Mask] = mask;
    header[Header.StrideY] = strideY;
    header[Header.StrideZ] = strideZ;
    widest.fill(0);
    widest[0] = buckets;
    for (let span = 1; span < (dimensions > 2 ? LONGEST_SPAN_3D : Extent.Span) && widest[span - 1] > 0; span++) {
      let least = Math.min(widest[span - 1], apart(span, 0));
      for (let i = -span; dimensions > 2 && i <= span; i++) least = Math.min(least, apart(span, i), apart(i, span));
      widest[span] = least;
    }
  }

  /** Counts bucket `b` in `starts[b + 2]`. Then `place` moves `starts[b + 1]` from its start to its end. */
  private countBuckets({ slots, count }: MatchList): void {
    const { seen, bits } = this;
    const { header, starts, scale } = this.cells;
    const { axes, stride } = this.positions;
    const mask = header[Header.Mask];
    const strideY = header[Header.StrideY];
    const strideZ = header[Header.StrideZ];
    const xs = axes[0];
    const ys = axes[1];
    const zs = axes.length > 2 ? axes[2] : null;
    const xBits = bits[0];
    const yBits = bits[1];
    for (let k = 0, at = 0; k < count; k++, at += Entry.Length) {
      const index = Math.imul(slots[k], stride);
      const x = Math.fround(xs[index] * scale);
      const y = Math.fround(ys[index] * scale);
      let z = 0;
      if (zs !== null) {
        z = Math.fround(zs[index] * scale);
        seen[at + Entry.Position + 2] = bits[2][index];
      }
      const bucket =
        Math.abs(x) + Math.abs(y) + Math.abs(z) < Extent.Cell
          ? ((Math.floor(x) | 0) + Math.imul(Math.floor(y), strideY) + Math.imul(Math.floor(z), strideZ)) & mask
          : this.strayBucket(index);
      starts[bucket + 2]++;
      seen[at] = bucket;
      seen[at + Entry.Position] = xBits[index];
      seen[at + Entry.Position + 1] = yBits[index];
    }
  }

  /** For a position that is far out, or not finite. */
  private strayBucket(index: number): number {
    const { header, scale } = this.cells;
    const { axes } = this.positions;
    let bucket = 0;
    for (let axis = 0; axis < axes.length; axis++) {
      const value = axes[axis][index];
      if (!(Math.abs(value) < Infinity)) return header[Header.Mask] + 1;
      const cell = Math.floor(Math.min(Math.max(Math.fround(value * scale), -Extent.Cell), Extent.Cell));
      bucket = (bucket + Math.imul(cell, axis === 0 ? 1 : header[axis])) & header[Header.Mask];
    }
    return bucket;
  }

  private place({ slots, count }: MatchList): void {
    const { seen, places } = this;
    const { starts, entries } = this.cells;
    for (let k = 0, from = 0; k < count; k++, from += Entry.Length) {
      const to = starts[seen[from] + 1]++ << 2;
      entries[to] = slots[k];
      places[slots[k]] = to >> 2;
      entries[to | 1] = seen[from | 1];
      entries[to | 2] = seen[from | 2];
      entries[to | 3] = seen[from | 3];
    }
  }
}

function accumulate(counts: Int32Array, length: number): void {
  for (let i = 0, sum = 0; i < length; i++) {
    sum = (sum + counts[i]) | 0;
    counts[i] = sum;
  }
}
