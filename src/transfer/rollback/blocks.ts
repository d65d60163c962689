import { allocate } from '../../core/errors.js';
import { type NumberArray, resized } from '../../internal/data.js';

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
  /** How many of the first pages are adjacent, so that one call copies them. */
  runLength = 0;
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
    this.open(end);
    this.place(end, from);
  }

  place(limit: number, from: Int32Array = this.words): void {
    const { words, blockOf, pages, loose } = this;
    let end = limit;
    while (end > 0 && from[end - 1] === 0) end--;
    let pageCount = 0;
    let looseCount = 0;
    this.runLength = 0;
    for (let first = 0; first < end; first += Page.Words) {
      const last = Math.min(end, first + Page.Words);
      const shift = pageCount * Page.Words - first;
      let occupied = 0;
      for (let word = first; word < last; word++) {
        const bits = from[word];
        words[word] = bits;
        blockOf[word] = (word + shift) | 0;
        if (bits !== 0) occupied++;
      }
      if (occupied >= Page.Dense) {
        pages[pageCount++] = first / Page.Words;
        if (pages[0] + pageCount - 1 === first / Page.Words) this.runLength = pageCount;
      } else if (occupied > 0) {
        for (let word = first; word < last; word++) if (words[word] !== 0) loose[looseCount++] = word;
      }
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

/** Views of stretches of an array, kept because making one is garbage. Each key has the last that was asked for. */
class Views {
  private readonly views: Int32Array[] = [];
  private readonly starts: number[] = [];

  constructor(private readonly array: Int32Array) {}

  of(key: number, start: number, length: number): Int32Array {
    const { views, starts } = this;
    if (key < views.length && starts[key] === start && views[key].length === length) return views[key];
    while (views.length <= key) starts[views.push(NONE) - 1] = 0;
    starts[key] = start;
    views[key] = this.array.subarray(start, start + length);
    return views[key];
  }
}

/** One column in one checkpoint. */
export class Blocks {
  ints: Int32Array = NONE;
  bytes: Uint8Array = new Uint8Array(0);
  views = new Views(NONE);

  reserve(length: number): void {
    if (this.ints.length >= length) return;
    this.ints = allocate(Int32Array, (length + (length >> 2) + 1) & ~1);
    this.bytes = new Uint8Array(this.ints.buffer);
    this.views = new Views(this.ints);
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
  private readonly views: Views;

  constructor(
    readonly array: NumberArray,
    /** How many numbers a row has. */
    readonly stride: number = 1,
  ) {
    this.ints = new Int32Array(array.buffer, array.byteOffset, Math.ceil(array.byteLength / 4));
    this.bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    this.views = new Views(this.ints);
    this.rowBytes = array.BYTES_PER_ELEMENT * stride;
    this.width = 8 * this.rowBytes;
    this.floatInts = array instanceof Float32Array ? 1 : array instanceof Float64Array ? 2 : 0;
  }

  save({ pages, pageCount, runLength, loose, looseCount, blockCount }: Members, blocks: Blocks): void {
    const { ints, width } = this;
    blocks.reserve(blockCount * width);
    const kept = blocks.ints;
    for (let i = 0, count = runLength; i < pageCount; i += count, count = 1) {
      kept.set(this.pages(pages[i], count), i * Page.Words * width);
    }
    for (let i = 0, to = pageCount * Page.Words * width; i < looseCount; i++, to += width) {
      const from = loose[i] * width;
      for (let k = 0, count = Math.min(width, ints.length - from); k < count; k++) kept[to + k] = ints[from + k];
    }
  }

  restore({ pages, pageCount, runLength, loose, looseCount }: Members, { ints: kept, views }: Blocks): void {
    const { ints, width } = this;
    for (let i = 0, count = runLength; i < pageCount; i += count, count = 1) {
      const live = this.pages(pages[i], count);
      live.set(views.of(keyOf(i, count), i * Page.Words * width, live.length));
    }
    for (let i = 0, from = pageCount * Page.Words * width; i < looseCount; i++, from += width) {
      const to = loose[i] * width;
      for (let k = 0, count = Math.min(width, ints.length - to); k < count; k++) ints[to + k] = kept[from + k];
    }
  }

  /** The last page may be short. */
  private pages(first: number, count: number): Int32Array {
    const size = Page.Words * this.width;
    return this.views.of(keyOf(first, count), first * size, Math.min(count * size, this.ints.length - first * size));
  }

  /** Copies one row out of `blocks`, and says whether that changed it. */
  restoreRow(slot: number, row: number, blocks: Blocks): boolean {
    const { bytes, rowBytes } = this;
    if (this.isSameRow(slot, row, blocks)) return false;
    for (let k = 0; k < rowBytes; k++) bytes[slot * rowBytes + k] = blocks.bytes[row * rowBytes + k];
    return true;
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

/** Single pages by their place, and runs by their length, so that a world that grows and shrinks finds its old views. */
function keyOf(first: number, count: number): number {
  return count === 1 ? 2 * first : 2 * count - 1;
}

/** Whether the float of `size` integers at this index is a NaN, of any sign and payload. */
export function isNaNAt(ints: Int32Array, at: number, size: number): boolean {
  if (size === 1) return (ints[at] & 0x7fffffff) > 0x7f800000;
  const high = ints[at + 1] & 0x7fffffff;
  return high > 0x7ff00000 || (high === 0x7ff00000 && ints[at] !== 0);
}
