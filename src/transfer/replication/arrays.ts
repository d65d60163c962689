import { allocate } from '../../core/errors.js';

/** What every growing array starts as. */
export const EMPTY: Int32Array = /* @__PURE__ */ new Int32Array(0);

type Growable = Int8Array | Uint8Array | Int16Array | Int32Array | Float32Array | Float64Array;

/** The array if it has `length` entries, or else a copy with at least that many. */
export function withRoom<View extends Growable>(array: View, length: number): View {
  if (array.length >= length) return array;
  const larger = allocate(
    array.constructor as Int32ArrayConstructor,
    Math.max(length, array.length + (array.length >> 1)),
  );
  larger.set(array);
  return larger as unknown as View;
}

export function hasBit(words: Int32Array, bit: number): boolean {
  return (words[bit >> 5] & (1 << bit)) !== 0;
}

export function setBit(words: Int32Array, bit: number): void {
  words[bit >> 5] |= 1 << bit;
}

/** A reused list of integers. */
export class IntList {
  items: Int32Array = EMPTY;
  count = 0;

  push(item: number): void {
    if (this.count === this.items.length) this.reserve(8);
    this.items[this.count++] = item;
  }

  /** `items`, with room for `more` after `count`. */
  reserve(more: number): Int32Array {
    this.items = withRoom(this.items, this.count + more);
    return this.items;
  }

  /** Becomes the list of the bits that are set in the first `end` of `words`. */
  listBits(words: Int32Array, end: number): void {
    let { items } = this;
    let count = 0;
    for (let word = 0; word < end; word++) {
      let bits = words[word];
      if (bits === 0) continue;
      if (count + 32 > items.length) items = withRoom(items, count + 32);
      for (; bits !== 0; bits &= bits - 1) items[count++] = (word << 5) | (31 - Math.clz32(bits & -bits));
    }
    this.items = items;
    this.count = count;
  }
}
