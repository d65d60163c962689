import { allocate } from '../errors.js';

// In a browser, a word with just one of its top two bits set is boxed when it passes to or from a function that is
// not inlined. So functions hand on arrays and indices, and keep the bits to themselves. For the same reason the
// index of a word's lowest set bit is written out wherever it is needed: `31 - Math.clz32(bits & -bits)`.

/** How many bits of `words[index]` are set, of those in `among`. */
export const countBits = (words: Int32Array, index: number, among: number = -1): number => {
  const bits = words[index] & among;
  const pairs = (bits - ((bits >>> 1) & 0x55555555)) | 0;
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
};

/** How many 32-bit words hold `count` bits. */
export const wordsFor = (count: number): number => (count + 31) >> 5;

/** The first set bit of `words` at or after `from`, or -1 if there is none before `end`. */
export function nextBit(words: Int32Array, from: number, end: number): number {
  for (let at = from; at < end; at = (at | 31) + 1) {
    const bits = words[at >> 5] >> at;
    if (bits === 0) continue;
    const found = at + 31 - Math.clz32(bits & -bits);
    return found < end ? found : -1;
  }
  return -1;
}

/** A copy of `array`, or of its start, with this much room. */
export function resized(array: Int32Array, length: number): Int32Array {
  const copy = allocate(Int32Array, length);
  copy.set(array.subarray(0, length));
  return copy;
}

/** Writes the 32 slots from `base` on to `slots[start]`, and returns where they end. */
export function listWord(slots: Int32Array, start: number, base: number): number {
  for (let k = 0; k < 32; k += 8) {
    // The masks show V8 that no sum overflows.
    const at = (start + k) & 0xfffffff;
    const slot = (base + k) & 0xfffffff;
    slots[at] = slot;
    slots[at + 1] = slot + 1;
    slots[at + 2] = slot + 2;
    slots[at + 3] = slot + 3;
    slots[at + 4] = slot + 4;
    slots[at + 5] = slot + 5;
    slots[at + 6] = slot + 6;
    slots[at + 7] = slot + 7;
  }
  return start + 32;
}
