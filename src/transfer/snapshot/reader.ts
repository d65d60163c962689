import { throwBadArgument } from '../../core/errors.js';
import type { ViewType } from '../../internal/data.js';
import { ByteReader, bytesOf, copyOfBytes, tagOf } from '../shared/bytes.js';
import { checksum } from './checksum.js';
import { throwDamaged, throwNotASnapshot, throwTooNew } from './errors.js';
import { ALIGNMENT, FORMAT_VERSION, Header, MAGIC, MAX_FILE_BYTES } from './format.js';

/** The input as plain bytes whose columns can be read in place: aligned, and out of other threads' reach. */
function readable(input: unknown, mustCopy: boolean): Uint8Array {
  const bytes = bytesOf(input) ?? throwBadArgument('The snapshot', 'a Uint8Array or an ArrayBuffer', input);
  if (bytes.length === 0) throwNotASnapshot('the input is empty');
  const isUsable = !mustCopy && bytes.byteOffset % ALIGNMENT === 0 && tagOf(bytes.buffer) === 'ArrayBuffer';
  return isUsable ? bytes : copyOfBytes(bytes);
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

/** Reads the body of a file whose header and checksum are right. */
export class Reader extends ByteReader {
  readonly gameVersion: number;

  constructor(input: Uint8Array | ArrayBuffer, mustCopy: boolean) {
    super(readable(input, mustCopy), (why) => throwDamaged(`${why}, at byte ${this.at}`));
    this.gameVersion = checkHeader(this.bytes);
    this.at = Header.Size;
  }

  /** Passes up to `most` zero bytes, and returns how many. */
  zeros(most: number): number {
    const from = this.at;
    this.at = firstNonZero(this.bytes, from, from + Math.min(most, this.left));
    return this.at - from;
  }

  /** A view, not a copy. */
  column<View>(Type: ViewType<View>, length: number): View {
    while (this.at % ALIGNMENT !== 0) if (this.raw(1)[0] !== 0) this.fail('padding is not zero');
    const { buffer, byteOffset } = this.raw(length * Type.BYTES_PER_ELEMENT);
    return new Type(buffer, byteOffset, length);
  }
}
