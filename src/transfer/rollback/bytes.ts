import { allocate } from '../../core/errors.js';
import { Copy, Form, MAX_DEPTH, TYPED_ARRAYS } from './copy.js';
import { throwBadCheckpoint } from './errors.js';
import { ABSENT } from './resources.js';

/** What a value starts with. A `Copy` has its `Form` added to `Tag.Copy`. */
const enum Tag {
  Number = 5,
  String,
  BigInt,
  Copy,
}

/** The values that their tag says all of. */
const CONSTANTS: readonly unknown[] = [undefined, null, false, true, ABSENT];
/** Reading a longer one takes quadratic time. */
const MAX_DIGITS = 10_000;

/** The bytes of a view or a buffer, of this realm or another. Null for anything else. */
export function bytesOf(given: unknown): Uint8Array | null {
  const isBuffer = Object.prototype.toString.call(given) === '[object ArrayBuffer]';
  if (!isBuffer && !ArrayBuffer.isView(given)) return null;
  const view = given as ArrayBufferView;
  // No view can be made of a buffer that has been transferred.
  if (view.byteLength === 0) return new Uint8Array(0);
  if (given instanceof Uint8Array) return given;
  return isBuffer
    ? new Uint8Array(given as ArrayBuffer)
    : new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
}

export class Writer {
  private bytes: Uint8Array = allocate(Uint8Array, 1024);
  private view = new DataView(this.bytes.buffer);
  private length = 0;

  /** Where `count` more bytes start. */
  private take(count: number): number {
    const at = this.length;
    this.length += count;
    if (this.length > this.bytes.length) {
      const old = this.bytes;
      this.bytes = allocate(Uint8Array, 2 * this.length);
      this.bytes.set(old);
      this.view = new DataView(this.bytes.buffer);
    }
    return at;
  }

  int(number: number): void {
    const at = this.take(4);
    this.view.setInt32(at, number, true);
  }

  raw(from: ArrayBufferView, start: number, count: number): void {
    const at = this.take(count);
    this.bytes.set(new Uint8Array(from.buffer, from.byteOffset + start, count), at);
  }

  /** As UTF-16, which keeps a lone surrogate. */
  text(text: string): void {
    this.int(text.length);
    const at = this.take(2 * text.length);
    for (let i = 0; i < text.length; i++) this.view.setUint16(at + 2 * i, text.charCodeAt(i), true);
  }

  private tag(tag: number): void {
    const at = this.take(1);
    this.bytes[at] = tag;
  }

  /** For what `capture` returned. */
  data(data: unknown): void {
    if (typeof data === 'number') {
      this.tag(Tag.Number);
      const at = this.take(8);
      this.view.setFloat64(at, data, true);
    } else if (typeof data === 'string' || typeof data === 'bigint') {
      this.tag(typeof data === 'string' ? Tag.String : Tag.BigInt);
      this.text(String(data));
    } else if (data instanceof Copy) {
      const { form, array, keys, values } = data;
      this.tag(Tag.Copy + form);
      this.int((array ?? values).length);
      if (array !== null) this.raw(array, 0, array.byteLength);
      for (const key of keys) this.text(key);
      for (const value of values) this.data(value);
    } else {
      this.tag(Math.max(0, CONSTANTS.indexOf(data)));
    }
  }

  /** What has been written. It is a view, good until the next write. */
  written(): Uint8Array {
    return this.bytes.subarray(0, this.length);
  }
}

/** Each read checks that the bytes are there, before it makes room for anything. */
export class Reader {
  private readonly view: DataView;
  private at = 0;

  constructor(private readonly bytes: Uint8Array) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  get left(): number {
    return this.bytes.length - this.at;
  }

  require(count: number): void {
    if (count > this.left) throwBadCheckpoint('they end too soon');
  }

  private take(count: number): number {
    this.require(count);
    this.at += count;
    return this.at - count;
  }

  int(): number {
    return this.view.getInt32(this.take(4), true);
  }

  /** How many things follow, each of at least `size` bytes. */
  count(size: number, most: number = 2 ** 31): number {
    const count = this.int();
    if (count < 0 || count > most) throwBadCheckpoint('a count is out of range');
    this.require(count * size);
    return count;
  }

  raw(into: ArrayBufferView, start: number, count: number): void {
    const at = this.take(count);
    new Uint8Array(into.buffer, into.byteOffset + start, count).set(this.bytes.subarray(at, at + count));
  }

  text(): string {
    const units = allocate(Uint16Array, this.count(2, 2 ** 28));
    this.raw(units, 0, units.byteLength);
    let text = '';
    for (let at = 0; at < units.length; at += 4096) text += String.fromCharCode(...units.subarray(at, at + 4096));
    return text;
  }

  /** Only a whole resource can be absent. */
  data(canBeAbsent: boolean = false, depth: number = 0): unknown {
    const tag = this.bytes[this.take(1)];
    if (tag < Tag.Number && (canBeAbsent || CONSTANTS[tag] !== ABSENT)) return CONSTANTS[tag];
    if (tag === Tag.Number) return this.view.getFloat64(this.take(8), true);
    if (tag === Tag.String) return this.text();
    if (tag === Tag.BigInt) {
      const digits = this.text();
      if (digits.length <= MAX_DIGITS && /^-?\d+$/.test(digits)) return BigInt(digits);
    }
    const form: Form = tag - Tag.Copy;
    const isCopy = form >= 0 && form < Form.Typed + TYPED_ARRAYS.length && depth < MAX_DEPTH;
    if (!isCopy) throwBadCheckpoint('a value is no plain data');
    return this.copy(form, depth);
  }

  private copy(form: Form, depth: number): Copy {
    const copy = new Copy();
    if (form >= Form.Typed) {
      const array = copy.shape(form, this.count(TYPED_ARRAYS[form - Form.Typed].BYTES_PER_ELEMENT));
      this.raw(array, 0, array.byteLength);
      return copy;
    }
    const count = this.count(1);
    copy.form = form;
    for (let i = 0; form === Form.Object && i < count; i++) copy.keys.push(this.text());
    if (new Set(copy.keys).size < copy.keys.length) throwBadCheckpoint('an object has a key twice');
    for (let i = 0; i < count; i++) copy.values.push(this.data(false, depth + 1));
    return copy;
  }
}
