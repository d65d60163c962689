import type { NumberArray } from './lane.js';

// In a browser, a word with just one of its top two bits set is boxed when it passes to or from a function that is
// not inlined. So functions hand on arrays and indices, and keep the bits to themselves.

/** The index of the lowest set bit. The build writes it out at each call, so the argument must be a plain read. */
export const lowestBit = (bits: number): number => Math.clz32(bits & -bits) ^ 31;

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
    if (bits !== 0) return at + lowestBit(bits) < end ? at + lowestBit(bits) : -1;
  }
  return -1;
}

/** Copies row `from` of an array to every row up to `to`. Unlike `fill`, it takes no number that might be boxed. */
export function repeat(array: NumberArray, from: number, to: number, stride: number): void {
  for (let done = 1; from + done < to; done *= 2) {
    array.copyWithin((from + done) * stride, from * stride, Math.min(from + done, to - done) * stride);
  }
}

/** A copy of `array` with twice the room. */
export function grown(array: Int32Array): Int32Array {
  const larger = new Int32Array(array.length * 2);
  larger.set(array);
  return larger;
}
