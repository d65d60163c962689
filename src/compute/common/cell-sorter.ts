import type { Core } from '../../internal/core.js';
import { type Cells, Extent, Header } from './cells.js';
import type { MatchList } from './match-list.js';
import type { Threads } from './threads.js';

/** Where the positions are: coordinate `a` of a slot is `axes[a][slot * stride]`. */
export interface Positions {
  readonly axes: readonly Float32Array[];
  readonly stride: number;
}

/** The two halves of an update. Those in WebAssembly leave the same bits. */
export interface Sorting {
  takes(list: MatchList): boolean;
  /** Whether any position differs from the one in its entry. */
  hasMoved(list: MatchList): boolean;
  /** Fills `places`, and the cells' `starts` and entries. */
  sort(list: MatchList, buckets: number, threads: Threads | null): void;
}

const FEWEST_BUCKETS = 16;
/** In three dimensions, a box that reaches further than this goes through every entry. */
const LONGEST_SPAN_3D = 63;
/** The multiples of these keep far from whole numbers, so rows that are close get buckets that are not. */
const SPREAD_Y = 0.618_033_988_749_895;
const SPREAD_Z = 0.414_213_562_373_095;
/** A sort needs three more than there are buckets, and goes through them four at a time. */
export const SPARE_STARTS = 4;

/** Entries are read four at a time, from any one of them. */
export const SPARE_ENTRIES = 4;

export const bucketsFor = (count: number): number => 1 << (32 - Math.clz32(Math.max(count, FEWEST_BUCKETS) - 1));

const bitsOf = ({ buffer, byteOffset, length }: Float32Array): Int32Array => new Int32Array(buffer, byteOffset, length);

/** Keeps `cells` in step with a list of slots and their positions, by a counting sort. */
export class CellSorter {
  readonly cells: Cells;
  /** How many entries there are, in a cell or not. */
  count = 0;
  /** The entry after the last that there can be. It is near nothing. */
  readonly nowhere: number;
  /** The positions as bits, in the world and in the entries. */
  private readonly bits: Int32Array[];
  private readonly sortedBits: Int32Array[];
  /** In a sort, the bucket of each slot of the list. */
  readonly buckets: Int32Array;
  /** By slot, the index of its entry. */
  readonly places: Int32Array;
  quick: Sorting | null = null;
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
      slots: arena.allocate(Int32Array, capacity + SPARE_ENTRIES),
      axes: positions.axes.map(() => arena.allocate(Float32Array, capacity + SPARE_ENTRIES)),
      widest: arena.allocate(Int32Array, Extent.Span + 1),
    };
    this.nowhere = capacity;
    this.cells.axes[0][capacity] = NaN;
    this.bits = positions.axes.map(bitsOf);
    this.sortedBits = this.cells.axes.map(bitsOf);
    this.places = arena.allocate(Int32Array, capacity);
    this.buckets = arena.allocate(Int32Array, capacity);
  }

  get bucketCount(): number {
    return this.cells.header[Header.Mask] + 1;
  }

  /** Sorts afresh, so the order owes nothing to the past, unless nothing has changed. */
  update(list: MatchList, buckets: number, threads: Threads | null): void {
    const by: Omit<Sorting, 'takes'> = this.quick?.takes(list) === true ? this.quick : this;
    const isResized = buckets !== this.bucketCount;
    if (!isResized && list === this.list && list.revision === this.revision && !by.hasMoved(list)) return;
    if (isResized) this.layOut(buckets);
    // A sort that loses a worker is left half done.
    this.list = null;
    by.sort(list, buckets, threads);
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
    for (let axis = 0; axis < this.bits.length; axis++) this.copyAxis(axis, list.count);
  }

  hasMoved({ slots, count }: MatchList): boolean {
    const { places } = this;
    const { stride } = this.positions;
    for (let axis = 0; axis < this.bits.length; axis++) {
      const now = this.bits[axis];
      const then = this.sortedBits[axis];
      for (let k = 0; k < count; k++) if (now[Math.imul(slots[k], stride)] !== then[places[slots[k]]]) return true;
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
    const { buckets } = this;
    const { header, starts, scale } = this.cells;
    const { axes, stride } = this.positions;
    const mask = header[Header.Mask];
    const strideY = header[Header.StrideY];
    const strideZ = header[Header.StrideZ];
    const xs = axes[0];
    const ys = axes[1];
    const zs = axes.length > 2 ? axes[2] : null;
    for (let k = 0; k < count; k++) {
      const index = Math.imul(slots[k], stride);
      const x = Math.fround(xs[index] * scale);
      const y = Math.fround(ys[index] * scale);
      const z = zs === null ? 0 : Math.fround(zs[index] * scale);
      const bucket =
        Math.abs(x) + Math.abs(y) + Math.abs(z) < Extent.Cell
          ? ((Math.floor(x) | 0) + Math.imul(Math.floor(y), strideY) + Math.imul(Math.floor(z), strideZ)) & mask
          : this.strayBucket(index);
      starts[bucket + 2]++;
      buckets[k] = bucket;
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
    const { buckets, places } = this;
    const { starts, slots: sorted } = this.cells;
    for (let k = 0; k < count; k++) {
      const to = starts[buckets[k] + 1]++;
      sorted[to] = slots[k];
      places[slots[k]] = to;
    }
  }

  private copyAxis(axis: number, count: number): void {
    const { slots } = this.cells;
    const { stride } = this.positions;
    const from = this.bits[axis];
    const to = this.sortedBits[axis];
    for (let at = 0; at < count; at++) to[at] = from[Math.imul(slots[at], stride)];
  }
}

function accumulate(counts: Int32Array, length: number): void {
  for (let i = 0, sum = 0; i < length; i++) {
    sum = (sum + counts[i]) | 0;
    counts[i] = sum;
  }
}
