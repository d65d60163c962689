import { allocate } from '../../core/errors.js';
import type { Encoded } from '../../internal/codec.js';
import { checksum } from './checksum.js';
import { throwTooLarge } from './errors.js';
import { ALIGNMENT, Content, FORMAT_VERSION, Header, MAGIC, MAX_FILE_BYTES } from './format.js';

const WIDE = /[\u0100-\uffff]/;

/** Writes at most five bytes, and returns where they end. */
export function putVarint(bytes: Uint8Array, from: number, value: number): number {
  let at = from;
  let left = value;
  for (; left > 0x7f; left >>>= 7) bytes[at++] = left | 0x80;
  bytes[at] = left;
  return at + 1;
}

/** Builds a file. Small things collect in `bytes`; columns stay where they are until `finish` copies them, once. */
export class Writer {
  private bytes = allocate(Uint8Array, 1024);
  private top: number = Header.Size;
  /** Each goes in before `bytes[at]`. */
  private readonly borrowed: { at: number; bytes: Uint8Array }[] = [];
  private borrowedBytes = 0;

  varint(value: number): void {
    if (this.top + 5 > this.bytes.length) this.grow(5);
    this.top = putVarint(this.bytes, this.top, value);
  }

  raw(bytes: Uint8Array): void {
    if (this.top + bytes.length > this.bytes.length) this.grow(bytes.length);
    this.bytes.set(bytes, this.top);
    this.top += bytes.length;
  }

  /** A string goes by code unit: UTF-8 has no place for a lone surrogate. */
  blob(data: Encoded): void {
    const { length } = data;
    if (length >= 1 << 30) throwTooLarge(length, (1 << 30) - 1);
    const content = typeof data !== 'string' ? Content.Bytes : WIDE.test(data) ? Content.Utf16 : Content.Latin1;
    this.varint(length * 4 + content);
    if (typeof data === 'string') this.codeUnits(data, content === Content.Utf16);
    else this.raw(data);
  }

  private codeUnits(text: string, wide: boolean): void {
    const size = wide ? 2 * text.length : text.length;
    if (this.top + size > this.bytes.length) this.grow(size);
    const { bytes } = this;
    for (let i = 0, at = this.top; i < text.length; i++) {
      const unit = text.charCodeAt(i);
      bytes[at++] = unit;
      if (wide) bytes[at++] = unit >> 8;
    }
    this.top += size;
  }

  column(values: ArrayBufferView): void {
    while ((this.top + this.borrowedBytes) % ALIGNMENT !== 0) this.varint(0);
    this.borrow(new Uint8Array(values.buffer, values.byteOffset, values.byteLength));
  }

  /** As `raw`, but `bytes` are not read until `finish`. */
  borrow(bytes: Uint8Array): void {
    this.lengthWith(bytes.length);
    this.borrowed.push({ at: this.top, bytes });
    this.borrowedBytes += bytes.length;
  }

  finish(gameVersion: number): Uint8Array<ArrayBuffer> {
    const file = allocate(Uint8Array, this.lengthWith(0));
    let from = 0;
    let to = 0;
    for (const { at, bytes } of this.borrowed) {
      file.set(this.bytes.subarray(from, at), to);
      to += at - from;
      file.set(bytes, to);
      to += bytes.length;
      from = at;
    }
    file.set(this.bytes.subarray(from, this.top), to);

    const header = new DataView(file.buffer);
    file.set(MAGIC);
    header.setUint32(Header.Format, FORMAT_VERSION, true);
    header.setUint32(Header.Length, file.length, true);
    header.setUint32(Header.GameVersion, gameVersion, true);
    header.setUint32(Header.Checksum, checksum(file.subarray(Header.Length)), true);
    return file;
  }

  /** The length of the file with `more` bytes, which must be within the limit. */
  private lengthWith(more: number): number {
    const length = this.top + this.borrowedBytes + more;
    if (length > MAX_FILE_BYTES) throwTooLarge(length, MAX_FILE_BYTES);
    return length;
  }

  private grow(more: number): void {
    this.lengthWith(more);
    const larger = allocate(Uint8Array, 2 * this.top + more);
    larger.set(this.bytes);
    this.bytes = larger;
  }
}
