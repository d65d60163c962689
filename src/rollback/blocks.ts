import { allocate } from '../errors.js';
import { type NumberArray, resized } from '../internal/data.js';

// A checkpoint keeps a column in blocks, each the 32 rows of one word, and only for the words that have a member. A
// block is a whole number of 32-bit integers whatever the field's type, so one loop serves every column.

const enum Page {
  /** A page is this many aligned words. */
  Words = 32,
  /** From this many occupied words on, copying the whole page is quicker than copying those. */
  Dense = 6,
}

const NONE: Int32Array = /* @__PURE__ */ new Int32Array(0);

/** `array`, or a copy with more room if it has less than `length`. */
export function withRoom(array: Int32Array, length: number): Int32Array {
  return array.length >= length ? array : resized(array, length + (length >> 2));
}

/** A set of slots in a checkpoint, and where the block of each of its words is: dense pages first, then loose words. */
export class Members {
  words: Int32Array = NONE;
  /** No word from here on has a member, and `words` means nothing there. */
  end = 0;
  /** Per occupied word, the index of its block. */
  blockOf: Int32Array = NONE;
  blockCount = 0;
  pages: Int32Array = NONE;
  pageCount = 0;
  loose: Int32Array = NONE;
  looseCount = 0;

  /** Makes room for `end` words, which the caller then writes before it calls `place`. */
  open(end: number): Int32Array {
    this.end = 0;
    this.words = withRoom(this.words, end);
    this.blockOf = withRoom(this.blockOf, end);
    this.loose = withRoom(this.loose, end);
    this.pages = withRoom(this.pages, (end >> 5) + 1);
    return this.words;
  }

  /** Becomes a copy of the first `end` words of `from`. */
  read(from: Int32Array, end: number): void {
    const words = this.open(end);
    for (let word = 0; word < end; word++) words[word] = from[word];
    this.place(end);
  }

  place(limit: number): void {
    const { words, blockOf, pages, loose } = this;
    let end = limit;
    while (end > 0 && words[end - 1] === 0) end--;
    let pageCount = 0;
    let looseCount = 0;
    for (let first = 0; first < end; first += Page.Words) {
      const before = looseCount;
      for (let word = first, last = Math.min(end, first + Page.Words); word < last; word++) {
        if (words[word] !== 0) loose[looseCount++] = word;
        blockOf[word] = pageCount * Page.Words + word - first;
      }
      if (looseCount - before < Page.Dense) continue;
      looseCount = before;
      pages[pageCount++] = first / Page.Words;
    }
    for (let i = 0; i < looseCount; i++) blockOf[loose[i]] = pageCount * Page.Words + i;
    this.end = end;
    this.pageCount = pageCount;
    this.looseCount = looseCount;
    this.blockCount = pageCount * Page.Words + looseCount;
  }

  has(slot: number): boolean {
    return slot >> 5 < this.end && (this.words[slot >> 5] & (1 << slot)) !== 0;
  }

  /** Where a member's row is among the rows of the blocks. */
  rowOf(slot: number): number {
    return (this.blockOf[slot >> 5] << 5) | (slot & 31);
  }

  /** The members, ascending. Not for what runs each tick. */
  list(): number[] {
    const slots = [];
    for (let slot = 0; slot < this.end << 5; slot++) if (this.has(slot)) slots.push(slot);
    return slots;
  }
}

/** One column in one checkpoint. */
export class Blocks {
  ints: Int32Array = NONE;
  bytes: Uint8Array = new Uint8Array(0);
  /** Views of its dense pages, kept because making one is garbage. */
  views: (Int32Array | undefined)[] = [];

  reserve(length: number): void {
    if (this.ints.length >= length) return;
    this.ints = allocate(Int32Array, (length + (length >> 2) + 1) & ~1);
    this.bytes = new Uint8Array(this.ints.buffer);
    this.views = [];
  }
}

/** One typed column of the world, which it copies to and from `Blocks`. */
export class NumberColumn {
  /** The arena pads each array, so the last integer may reach past its end. */
  readonly ints: Int32Array;
  readonly bytes: Uint8Array;
  readonly rowBytes: number;
  /** How many integers a block has. */
  readonly width: number;
  /** The size of a float in integers, or 0 if it has none. */
  readonly floatInts: number;
  private readonly views: (Int32Array | undefined)[] = [];

  constructor(
    readonly array: NumberArray,
    /** How many numbers a row has. */
    readonly stride: number = 1,
  ) {
    this.ints = new Int32Array(array.buffer, array.byteOffset, Math.ceil(array.byteLength / 4));
    this.bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    this.rowBytes = array.BYTES_PER_ELEMENT * stride;
    this.width = 8 * this.rowBytes;
    this.floatInts = array instanceof Float32Array ? 1 : array instanceof Float64Array ? 2 : 0;
  }

  save({ pages, pageCount, loose, looseCount, blockCount }: Members, blocks: Blocks): void {
    const { ints, width } = this;
    blocks.reserve(blockCount * width);
    const kept = blocks.ints;
    for (let i = 0; i < pageCount; i++) kept.set(this.page(pages[i]), i * Page.Words * width);
    for (let i = 0, to = pageCount * Page.Words * width; i < looseCount; i++, to += width) {
      const from = loose[i] * width;
      for (let k = 0, count = Math.min(width, ints.length - from); k < count; k++) kept[to + k] = ints[from + k];
    }
  }

  restore({ pages, pageCount, loose, looseCount }: Members, { ints: kept, views }: Blocks): void {
    const { ints, width } = this;
    for (let i = 0; i < pageCount; i++) {
      const page = this.page(pages[i]);
      let view = i < views.length ? views[i] : undefined;
      if (view === undefined || view.length !== page.length) {
        view = kept.subarray(i * Page.Words * width, i * Page.Words * width + page.length);
        views[i] = view;
      }
      page.set(view);
    }
    for (let i = 0, from = pageCount * Page.Words * width; i < looseCount; i++, from += width) {
      const to = loose[i] * width;
      for (let k = 0, count = Math.min(width, ints.length - to); k < count; k++) ints[to + k] = kept[from + k];
    }
  }

  /** The last page may be short. */
  private page(index: number): Int32Array {
    const { views } = this;
    while (views.length <= index) views.push(undefined);
    const size = Page.Words * this.width;
    views[index] ??= this.ints.subarray(index * size, (index + 1) * size);
    return views[index];
  }

  /** Copies one row out of `blocks`. */
  restoreRow(slot: number, row: number, { bytes: kept }: Blocks): void {
    const { bytes, rowBytes } = this;
    for (let k = 0; k < rowBytes; k++) bytes[slot * rowBytes + k] = kept[row * rowBytes + k];
  }

  /** Adds to `into[word]` those of the slots `among[0]` of one word whose rows differ from a block's. */
  compare(word: number, among: Int32Array, block: number, blocks: Blocks, into: Int32Array): void {
    const { ints, width } = this;
    const kept = blocks.ints;
    const count = Math.min(width, ints.length - word * width);
    let same = 0;
    while (same < count && ints[word * width + same] === kept[block * width + same]) same++;
    for (let left = same === count ? 0 : among[0] & ~into[word]; left !== 0; left &= left - 1) {
      const bit = 31 - Math.clz32(left & -left);
      if (!this.isSameRow((word << 5) | bit, (block << 5) | bit, blocks)) into[word] |= left & -left;
    }
  }

  private isSameRow(slot: number, row: number, blocks: Blocks): boolean {
    const { rowBytes, floatInts, ints, bytes } = this;
    if (floatInts === 0) {
      for (let k = 0; k < rowBytes; k++)
        if (bytes[slot * rowBytes + k] !== blocks.bytes[row * rowBytes + k]) return false;
      return true;
    }
    const kept = blocks.ints;
    const size = rowBytes >> 2;
    for (let at = slot * size, from = row * size; from < (row + 1) * size; at += floatInts, from += floatInts) {
      if (ints[at] === kept[from] && ints[at + floatInts - 1] === kept[from + floatInts - 1]) continue;
      if (!isNaNAt(ints, at, floatInts) || !isNaNAt(kept, from, floatInts)) return false;
    }
    return true;
  }

  /** The blocks, as numbers of this column's type. */
  typed({ ints }: Blocks): NumberArray {
    return new (this.array.constructor as Float64ArrayConstructor)(ints.buffer);
  }
}

/** Whether the float of `size` integers at this index is a NaN, of any sign and payload. */
export function isNaNAt(ints: Int32Array, at: number, size: number): boolean {
  if (size === 1) return (ints[at] & 0x7fffffff) > 0x7f800000;
  const high = ints[at + 1] & 0x7fffffff;
  return high > 0x7ff00000 || (high === 0x7ff00000 && ints[at] !== 0);
}
