import { allocate } from '../../core/errors.js';
import { isPlain } from '../../core/plain/objects.js';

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

  /** Null empties it. */
  copy(source: Entries | null): void {
    this.reserve(source?.count ?? 0);
    this.truncate(0);
    for (let i = 0; source !== null && i < source.count; i++) {
      const cell = this.push();
      this.heads[cell] = source.heads[source.cellOf(i)];
      this.copyData(cell, source, source.cellOf(i));
    }
  }

  /** Plain data: undefined if there is no entry, and null if one holds what is no plain data. */
  encode(): unknown {
    const { count, width, objectWidth } = this;
    const flat = new Entries(width, objectWidth);
    flat.copy(this);
    const objects = flat.objects.slice(0, count * objectWidth);
    if (!isPlain(objects)) return null;
    return count === 0 ? undefined : [flat.heads.subarray(0, count), flat.numbers.subarray(0, count * width), objects];
  }

  /** Fills a new one from what `encode` gave, and says whether that fits. */
  decode(data: unknown): boolean {
    const [heads, numbers, objects] = Array.isArray(data) ? data : [];
    if (!(heads instanceof Int32Array && numbers instanceof Float64Array && Array.isArray(objects)))
      return data === undefined;
    if (numbers.length !== heads.length * this.width || objects.length !== heads.length * this.objectWidth)
      return false;
    this.reserve(heads.length);
    this.count = heads.length;
    this.heads.set(heads);
    this.numbers.set(numbers);
    for (let i = 0; i < objects.length; i++) this.objects[i] = objects[i];
    return true;
  }

  private release(cell: number): void {
    for (let i = 0; i < this.objectWidth; i++) this.objects[cell * this.objectWidth + i] = undefined;
  }
}
