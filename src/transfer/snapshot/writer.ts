import { allocate } from '../../core/errors.js';
import { ByteWriter, type Encoded } from '../shared/bytes.js';
import { checksum } from './checksum.js';
import { throwTooLarge } from './errors.js';
import { ALIGNMENT, FORMAT_VERSION, Header, MAGIC, MAX_FILE_BYTES } from './format.js';

/** Builds a file. Small things collect in `bytes`; columns stay where they are until `finish` copies them, once. */
export class Writer extends ByteWriter {
  override at: number = Header.Size;
  /** Each goes in before `bytes[at]`. */
  private readonly borrowed: { at: number; bytes: Uint8Array }[] = [];
  private borrowedBytes = 0;

  override blob(data: Encoded): void {
    if (data.length >= 1 << 30) throwTooLarge(data.length, (1 << 30) - 1);
    super.blob(data);
  }

  column(values: ArrayBufferView): void {
    while ((this.at + this.borrowedBytes) % ALIGNMENT !== 0) this.varint(0);
    this.borrow(new Uint8Array(values.buffer, values.byteOffset, values.byteLength));
  }

  /** As `raw`, but `bytes` are not read until `finish`. */
  borrow(bytes: Uint8Array): void {
    this.lengthWith(bytes.length);
    this.borrowed.push({ at: this.at, bytes });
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
    file.set(this.bytes.subarray(from, this.at), to);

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
    const length = this.at + this.borrowedBytes + more;
    if (length > MAX_FILE_BYTES) throwTooLarge(length, MAX_FILE_BYTES);
    return length;
  }

  protected override grow(more: number): void {
    this.lengthWith(more);
    super.grow(more);
  }
}
