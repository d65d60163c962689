const enum Prime {
  One = 0x9e3779b1 | 0,
  Two = 0x85ebca77 | 0,
  Three = 0xc2b2ae3d | 0,
  Four = 0x27d4eb2f,
  Five = 0x165667b1,
}

const rotate = (bits: number, by: number): number => (bits << by) | (bits >>> (32 - by));
const mix = (sum: number, word: number): number =>
  Math.imul(rotate((sum + Math.imul(word, Prime.Two)) | 0, 13), Prime.One);

/** XXH32 with seed 0. It takes a word per step, where a CRC in JavaScript would cost more than the rest of a save. */
export function checksum(bytes: Uint8Array): number {
  const { length } = bytes;
  const view = new DataView(bytes.buffer, bytes.byteOffset, length);
  let at = length & ~15;
  let hash = ((at > 0 ? hashStripes(view, at) : Prime.Five) + length) | 0;
  for (; at + 4 <= length; at += 4) {
    hash = Math.imul(rotate((hash + Math.imul(view.getInt32(at, true), Prime.Three)) | 0, 17), Prime.Four);
  }
  for (; at < length; at++) hash = Math.imul(rotate((hash + Math.imul(bytes[at], Prime.Five)) | 0, 11), Prime.One);
  hash = Math.imul(hash ^ (hash >>> 15), Prime.Two);
  hash = Math.imul(hash ^ (hash >>> 13), Prime.Three);
  return (hash ^ (hash >>> 16)) >>> 0;
}

function hashStripes(view: DataView, end: number): number {
  let a = (Prime.One + Prime.Two) | 0;
  let b: number = Prime.Two;
  let c = 0;
  let d = -Prime.One;
  for (let at = 0; at < end; at += 16) {
    a = mix(a, view.getInt32(at, true));
    b = mix(b, view.getInt32(at + 4, true));
    c = mix(c, view.getInt32(at + 8, true));
    d = mix(d, view.getInt32(at + 12, true));
  }
  return (rotate(a, 1) + rotate(b, 7) + rotate(c, 12) + rotate(d, 18)) | 0;
}
