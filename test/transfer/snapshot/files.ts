// Snapshots built by hand from docs/snapshot-format.md, for what `save` would never write.
import { checksum } from '../../../src/transfer/snapshot/checksum.js';

export const PAD = Symbol('zeros up to a multiple of 8');

export const varint = (n) => (n < 128 ? [n] : [(n % 128) + 128, ...varint(Math.floor(n / 128))]);
export const name = (text) => [...varint(text.length * 4), ...Buffer.from(text, 'latin1')];
export const u32s = (...numbers) => [...new Uint8Array(Uint32Array.from(numbers).buffer)];
/** The section for `count` entities in the first slots. */
export const entities = (count) => [varint(count), 24, Array(count).fill(0)];

/** Repairs the length and the checksum, in place. */
export function sealed(bytes) {
  const header = new DataView(bytes.buffer, bytes.byteOffset);
  header.setUint32(16, bytes.length, true);
  header.setUint32(12, checksum(bytes.subarray(16)), true);
  return bytes;
}

/** A file with this body, given as nested lists of bytes. */
export function file(...body) {
  const bytes = [0x89, 0x48, 0x4b, 0x57, 0x0d, 0x0a, 0x1a, 0x0a, ...u32s(1, 0, 0, 0)];
  for (const byte of body.flat(Number.POSITIVE_INFINITY)) {
    if (byte !== PAD) bytes.push(byte);
    else while (bytes.length % 8 !== 0) bytes.push(0);
  }
  return sealed(Uint8Array.from(bytes));
}
