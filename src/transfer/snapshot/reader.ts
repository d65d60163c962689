import { allocate, throwBadArgument } from '../../core/errors.js';
import type { Encoded } from '../../internal/codec.js';
import type { ViewType } from '../../internal/data.js';
import { checksum } from './checksum.js';
import { throwDamaged, throwNotASnapshot, throwTooNew } from './errors.js';
import { ALIGNMENT, Content, FORMAT_VERSION, Header, MAGIC, MAX_FILE_BYTES } from './format.js';

/** How many code units `String.fromCharCode` is given at once: its arguments go on the stack. */
const UNITS_PER_CALL = 4096;

/** By tag and not by `instanceof`, which fails on a buffer from an iframe or a test runner's sandbox. */
export const tagOf = (given: unknown): string => Object.prototype.toString.call(given).slice(8, -1);

function copyOf(bytes: Uint8Array): Uint8Array {
  const copy = allocate(Uint8Array, bytes.length);
  copy.set(bytes);
  return copy;
}

/** The input as plain bytes whose columns can be read in place: aligned, and out of other threads' reach. */
function bytesOf(input: Uint8Array | ArrayBuffer, mustCopy: boolean): Uint8Array {
  const isView = ArrayBuffer.isView(input);
  if (!isView && !tagOf(input).endsWith('ArrayBuffer')) {
    throwBadArgument('The snapshot', 'a Uint8Array or an ArrayBuffer', input);
  }
  if (input.byteLength === 0) throwNotASnapshot('the input is empty');
  const bytes = isView ? new Uint8Array(input.buffer, input.byteOffset, input.byteLength) : new Uint8Array(input);
  return mustCopy || bytes.byteOffset % ALIGNMENT !== 0 || tagOf(bytes.buffer) !== 'ArrayBuffer'
    ? copyOf(bytes)
    : bytes;
}

/** Returns the game's version. */
function checkHeader(bytes: Uint8Array): number {
  if (MAGIC.some((byte, at) => at < bytes.length && bytes[at] !== byte)) {
    const isMangled = String.fromCharCode(...bytes.subarray(0, 12)).includes('HKW');
    throwNotASnapshot(isMangled ? 'the input was altered, as if handled as text' : 'the input is not a snapshot');
  }
  if (bytes.length < Header.Size) throwDamaged('it is cut short in its header');
  const header = new DataView(bytes.buffer, bytes.byteOffset, Header.Size);
  const format = header.getUint32(Header.Format, true);
  if (format > FORMAT_VERSION) throwTooNew('format version', format, FORMAT_VERSION, 'Update hookwright');
  if (format === 0) throwDamaged('its format version is 0');
  const length = header.getUint32(Header.Length, true);
  if (length !== bytes.length || length > MAX_FILE_BYTES) {
    throwDamaged(`it ${bytes.length < length ? 'is cut short' : 'is too long'}: ${bytes.length} bytes of ${length}`);
  }
  if (checksum(bytes.subarray(Header.Length)) !== header.getUint32(Header.Checksum, true)) {
    throwDamaged('its checksum does not match');
  }
  return header.getUint32(Header.GameVersion, true);
}

function firstNonZero(bytes: Uint8Array, from: number, end: number): number {
  let at = from;
  while (at < end && bytes[at] === 0) at++;
  return at;
}

/** Reads the body of a file whose header and checksum are right. No read passes the end. */
export class Reader {
  readonly gameVersion: number;
  private readonly bytes: Uint8Array;
  private at: number = Header.Size;

  constructor(input: Uint8Array | ArrayBuffer, mustCopy: boolean) {
    this.bytes = bytesOf(input, mustCopy);
    this.gameVersion = checkHeader(this.bytes);
  }

  get remaining(): number {
    return this.bytes.length - this.at;
  }

  fail(what: string): never {
    throwDamaged(`${what}, at byte ${this.at}`);
  }

  /** Refuses a count of things, each of at least a byte, that the rest of the file cannot hold. */
  requireRoom(count: number): number {
    if (count > this.remaining) this.fail('a count is larger than the rest of the file');
    return count;
  }

  varint(): number {
    const { bytes } = this;
    let value = 0;
    for (let shift = 0; this.at < bytes.length; shift += 7) {
      const byte = bytes[this.at++];
      if (shift === 28 && byte > 0xf) this.fail('a number has more than 32 bits');
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return value >>> 0;
    }
    this.fail('it ends in the middle of a number');
  }

  /** Passes up to `most` zero bytes, and returns how many. */
  zeros(most: number): number {
    const from = this.at;
    this.at = firstNonZero(this.bytes, from, from + Math.min(most, this.remaining));
    return this.at - from;
  }

  count(): number {
    return this.requireRoom(this.varint());
  }

  raw(length: number): Uint8Array {
    this.at += this.requireRoom(length);
    return this.bytes.subarray(this.at - length, this.at);
  }

  blob(): Encoded {
    const prefix = this.varint();
    const content = prefix & 3;
    if (content > Content.Bytes) this.fail('a value has an unknown encoding');
    return content === Content.Bytes ? copyOf(this.raw(prefix >>> 2)) : this.text(prefix >>> 2, content);
  }

  string(): string {
    const data = this.blob();
    return typeof data === 'string' ? data : this.fail('there are bytes in place of a string');
  }

  private text(length: number, content: Content): string {
    const { bytes } = this;
    const step = content === Content.Utf16 ? 2 : 1;
    let { at } = this;
    this.at += this.requireRoom(length * step);
    let text = '';
    for (let left = length; left > 0; left -= UNITS_PER_CALL) {
      const units = new Array<number>(Math.min(left, UNITS_PER_CALL));
      for (let i = 0; i < units.length; i++, at += step)
        units[i] = step === 1 ? bytes[at] : bytes[at] | (bytes[at + 1] << 8);
      text += String.fromCharCode(...units);
    }
    return text;
  }

  /** A view, not a copy. */
  column<View>(Type: ViewType<View>, length: number): View {
    while (this.at % ALIGNMENT !== 0) if (this.raw(1)[0] !== 0) this.fail('padding is not zero');
    const { buffer, byteOffset } = this.raw(length * Type.BYTES_PER_ELEMENT);
    return new Type(buffer, byteOffset, length);
  }
}
