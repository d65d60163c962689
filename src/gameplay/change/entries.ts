import { allocate } from '../../core/errors.js';

const FIRST_ROOM = 16;

/**
 * A queue of entities with their data, as a ring whose size is a power of two. The entry in cell `c` has `width`
 * numbers from `c * width` on, and `objectWidth` objects likewise. The objects of an empty cell are undefined.
 */
export class Entries {
  /** A handle, or its complement for an entry that was heard with `loading`. */
  heads: Int32Array = allocate(Int32Array, FIRST_ROOM);
  numbers: Float64Array;
  objects: unknown[];
  /** The cell of the oldest entry. */
  first = 0;
  count = 0;

  constructor(
    readonly width: number,
    readonly objectWidth: number,
  ) {
    this.numbers = allocate(Float64Array, FIRST_ROOM * width);
    this.objects = new Array(FIRST_ROOM * objectWidth).fill(undefined);
  }

  cellOf(index: number): number {
    return (this.first + index) & (this.heads.length - 1);
  }

  /** Adds an entry, and returns the cell in which to write it. */
  push(): number {
    if (this.count === this.heads.length) this.reserve(this.count + 1);
    return this.cellOf(this.count++);
  }

  /** Drops the oldest entry. */
  shift(): void {
    if (this.objectWidth > 0) this.release(this.first);
    this.first = this.cellOf(1);
    this.count--;
  }

  /** Keeps only the oldest `count` entries. */
  truncate(count: number): void {
    if (this.objectWidth > 0) for (let i = count; i < this.count; i++) this.release(this.cellOf(i));
    this.count = count;
  }

  /** Makes room for this many entries. */
  reserve(count: number): void {
    if (count <= this.heads.length) return;
    const room = 1 << (32 - Math.clz32(count - 1));
    const heads = allocate(Int32Array, room);
    const numbers = allocate(Float64Array, room * this.width);
    const objects = new Array(room * this.objectWidth).fill(undefined);
    // Each lap of the larger ring has the old cells at their old offsets, so `first` holds.
    for (let lap = 0; lap < 2; lap++) {
      heads.set(this.heads, lap * this.heads.length);
      numbers.set(this.numbers, lap * this.numbers.length);
    }
    for (let i = 0, start = this.first * this.objectWidth; i < this.count * this.objectWidth; i++) {
      objects[start + i] = this.objects[(start + i) % this.objects.length];
    }
    this.heads = heads;
    this.numbers = numbers;
    this.objects = objects;
  }

  /** Copies the numbers and objects of a cell of `source`. */
  copyData(to: number, source: Entries, cell: number): void {
    const { width, objectWidth } = this;
    for (let i = 0; i < width; i++) this.numbers[to * width + i] = source.numbers[cell * width + i];
    for (let i = 0; i < objectWidth; i++) this.objects[to * objectWidth + i] = source.objects[cell * objectWidth + i];
  }

  copy(source: Entries): void {
    this.reserve(source.count);
    this.truncate(0);
    this.count = source.count;
    for (let i = 0; i < source.count; i++) {
      this.heads[this.cellOf(i)] = source.heads[source.cellOf(i)];
      this.copyData(this.cellOf(i), source, source.cellOf(i));
    }
  }

  private release(cell: number): void {
    for (let i = 0; i < this.objectWidth; i++) this.objects[cell * this.objectWidth + i] = undefined;
  }
}
