import { ByteWriter } from '../shared/bytes.js';
import { writeData } from '../shared/encoding.js';
import type { Members } from './blocks.js';
import { throwMissingCopier } from './errors.js';
import { fingerprintOf } from './fingerprint.js';
import { Hasher } from './hash.js';
import { ABSENT } from './resources.js';
import type { Frame, Subject } from './subject.js';
import { Role, type Rows, type Table } from './table.js';

// An exported checkpoint, in little-endian 32-bit integers, but for `top` and `end`, which are varints:
//
//   MAGIC, the fingerprint, the tick as data
//   top; 32 handles for each of `top` words; their resting slots as words
//   per listed component: end; its members as `end` words; unless it is local, the members' rows, column by column
//   per resource: whether it is present, and then its data; the App's state as JSON text
//   a seal: the hash of all the bytes before it

/** "HKWR". */
export const MAGIC = 0x52574b48;

/** The hash of the first `length` bytes. */
export function sealOf(bytes: Uint8Array, length: number, hasher: Hasher = new Hasher()): number {
  hasher.reset().addBytes(bytes, 0, length);
  return hasher.digest();
}

/** Calls `visit` with the first row and the length of each run of members within a word, in slot order. */
export function eachRun(members: Members, visit: (row: number, count: number) => void): void {
  for (let slot = 0; slot < members.end << 5; slot++) {
    if (!members.has(slot)) continue;
    const first = slot;
    while ((slot & 31) < 31 && members.has(slot + 1)) slot++;
    visit(members.rowOf(first), slot + 1 - first);
  }
}

/** The first `length` bytes of an array. */
export function bytesIn({ buffer, byteOffset }: Int32Array, length: number): Uint8Array {
  return new Uint8Array(buffer, byteOffset, length);
}

export function exportFrame(subject: Subject, frame: Frame): Uint8Array {
  const writer = new ByteWriter();
  const { top, blocks, resting } = frame.handles;
  for (const number of [MAGIC, ...fingerprintOf(subject)]) writer.fixed(number, 4);
  writeData(writer, frame.tick);
  writer.varint(top);
  writer.raw(bytesIn(blocks.ints, top << 7));
  writer.raw(bytesIn(resting, top << 2));
  for (const table of subject.listed) {
    const rows = frame.rows[table.index];
    writer.varint(rows.members.end);
    writer.raw(bytesIn(rows.members.words, rows.members.end << 2));
    if (table.role === Role.Simulated) writeRows(writer, table, rows);
  }
  for (const resource of frame.resources) {
    writer.varint(+(resource !== ABSENT));
    if (resource !== ABSENT) writeData(writer, resource);
  }
  writer.blob(JSON.stringify(frame.app.toJSON()));
  writer.fixed(sealOf(writer.written(), writer.written().length), 4);
  return writer.written().slice();
}

function writeRows(writer: ByteWriter, table: Table, { members, blocks, objects, copies }: Rows): void {
  table.columns.forEach(({ rowBytes }, i) => {
    eachRun(members, (row, count) => writer.raw(blocks[i].bytes.subarray(row * rowBytes, (row + count) * rowBytes)));
  });
  table.objects.forEach(({ name, isString, copier }, i) => {
    for (const slot of members.list()) {
      if (isString) writer.blob(String(objects[i][members.rowOf(slot)]));
      else if (copier !== null) writeData(writer, copies[i][members.rowOf(slot)]);
      else throwMissingCopier(`${table.name}.${name}`, 'is a ref, which cannot be exported as it is');
    }
  });
}
