import { allocate } from '../../core/errors.js';

// The building blocks of snapshots, exported checkpoints and packets, as docs/snapshot-format.md describes them.

/** A value as a codec stores it. */
export type Encoded = string | Uint8Array;

/** The low two bits of a blob's prefix. */
const enum Content {
  Latin1,
  Utf16,
  Bytes,
}

const WIDE = /[\u0100-\uffff]/;
/** How many code units `String.fromCharCode` is given at once: its arguments go on the stack. */
const UNITS_PER_CALL = 4096;

/** For what `instanceof` would miss: an object from an iframe or a test runner's sandbox. */
export const tagOf = (given: unknown): string => Object.prototype.toString.call(given).slice(8, -1);

export function isBytes(given: unknown): given is Uint8Array {
  return ArrayBuffer.isView(given) && (given as Uint8Array)[Symbol.toStringTag] === 'Uint8Array';
}

/** The bytes of a view or a buffer. Null for anything else. */
export function bytesOf(given: unknown): Uint8Array | null {
  const isView = ArrayBuffer.isView(given);
  if (!isView && !tagOf(given).endsWith('ArrayBuffer')) return null;
  // No view can be made of a buffer that has been transferred.
  if ((given as ArrayBuffer).byteLength === 0) return new Uint8Array(0);
  if (given instanceof Uint8Array) return given;
  return isView
    ? new Uint8Array(given.buffer, given.byteOffset, given.byteLength)
    : new Uint8Array(given as ArrayBuffer);
}

export function copyOfBytes(bytes: Uint8Array, length: number = bytes.length): Uint8Array {
  const copy = allocate(Uint8Array, length);
  copy.set(bytes);
  return copy;
}

/** Writes at most five bytes, and returns where they end. */
export function putVarint(bytes: Uint8Array, from: number, value: number): number {
  let at = from;
  let left = value;
  for (; left > 0x7f; left >>>= 7) bytes[at++] = left | 0x80;
  bytes[at] = left;
  return at + 1;
}

export class ByteWriter {
  bytes: Uint8Array = allocate(Uint8Array, 1024);
  data: DataView = new DataView(this.bytes.buffer);
  at = 0;

  /** Makes room for `more` bytes at `at`. It may replace `bytes` and `data`. */
  reserve(more: number): void {
    if (this.at + more > this.bytes.length) this.grow(more);
  }

  protected grow(more: number): void {
    this.bytes = copyOfBytes(this.bytes, 2 * this.bytes.length + more);
    this.data = new DataView(this.bytes.buffer);
  }

  /** The low `width` bytes of an integer. */
  fixed(value: number, width: number): void {
    this.reserve(width);
    for (let i = 0; i < width; i++) this.bytes[this.at++] = value >> (8 * i);
  }

  varint(value: number): void {
    this.reserve(5);
    this.at = putVarint(this.bytes, this.at, value);
  }

  raw(bytes: Uint8Array): void {
    this.reserve(bytes.length);
    this.bytes.set(bytes, this.at);
    this.at += bytes.length;
  }

  /** A string goes by code unit: UTF-8 has no place for a lone surrogate. */
  blob(data: Encoded): void {
    const content = typeof data !== 'string' ? Content.Bytes : WIDE.test(data) ? Content.Utf16 : Content.Latin1;
    this.varint(data.length * 4 + content);
    if (typeof data === 'string') this.codeUnits(data, content === Content.Utf16);
    else this.raw(data);
  }

  private codeUnits(text: string, isWide: boolean): void {
    this.reserve(isWide ? 2 * text.length : text.length);
    const { bytes } = this;
    let { at } = this;
    for (let i = 0; i < text.length; i++) {
      const unit = text.charCodeAt(i);
      bytes[at++] = unit;
      if (isWide) bytes[at++] = unit >> 8;
    }
    this.at = at;
  }

  /** What has been written. It is a view, good until the next write. */
  written(): Uint8Array {
    return this.bytes.subarray(0, this.at);
  }
}

/** No read passes `end`, and each checks that its bytes are there before it makes room for anything. */
export class ByteReader {
  data: DataView;
  at = 0;
  end: number;

  /** `fail` throws the format's own error, for a reason such as "it is cut short". */
  constructor(
    public bytes: Uint8Array,
    readonly fail: (why: string) => never,
  ) {
    this.data = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.end = bytes.length;
  }

  get left(): number {
    return this.end - this.at;
  }

  /** Refuses a count of things, each of at least a byte, that the rest cannot hold. */
  requireLeft(count: number): number {
    return count > this.end - this.at ? this.fail('it is cut short, or a count is larger than the rest') : count;
  }

  /** Passes `length` bytes, and returns where they start. */
  take(length: number): number {
    this.at += this.requireLeft(length);
    return this.at - length;
  }

  byte(): number {
    return this.bytes[this.take(1)];
  }

  int(): number {
    return this.data.getInt32(this.take(4), true);
  }

  /** `bits` is how many it may have, from 28 to 32. */
  varint(bits: number = 32): number {
    const { bytes, end } = this;
    let { at } = this;
    let value = 0;
    for (let shift = 0; at < end; shift += 7) {
      const byte = bytes[at++];
      if (shift === 28 && byte >> (bits - 28) !== 0) this.fail(`a number is too large, with more than ${bits} bits`);
      value |= (byte & 0x7f) << shift;
      if (byte >= 0x80) continue;
      this.at = at;
      return value >>> 0;
    }
    return this.fail('it is cut short in the middle of a number');
  }

  /** How many things follow, each of at least `size` bytes. */
  count(size: number = 1): number {
    return this.requireLeft(this.varint() * size) / size;
  }

  /** A view, not a copy. */
  raw(length: number): Uint8Array {
    return this.bytes.subarray(this.take(length), this.at);
  }

  blob(): Encoded {
    const prefix = this.varint();
    const content = prefix & 3;
    if (content > Content.Bytes) this.fail('a value has an unknown encoding');
    return content === Content.Bytes ? copyOfBytes(this.raw(prefix >>> 2)) : this.text(prefix >>> 2, content + 1);
  }

  string(): string {
    const data = this.blob();
    return typeof data === 'string' ? data : this.fail('there are bytes in place of a string');
  }

  private text(length: number, step: number): string {
    const { bytes } = this;
    let at = this.take(length * step);
    let text = '';
    for (let left = length; left > 0; left -= UNITS_PER_CALL) {
      const units = new Array<number>(Math.min(left, UNITS_PER_CALL));
      for (let i = 0; i < units.length; i++, at += step)
        units[i] = step === 1 ? bytes[at] : bytes[at] | (bytes[at + 1] << 8);
      text += String.fromCharCode(...units);
    }
    return text;
  }
}
