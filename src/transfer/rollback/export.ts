import { capture } from '../../core/plain/copy.js';
import { ByteWriter } from '../shared/bytes.js';
import { writeData } from '../shared/encoding.js';
import type { Members } from './blocks.js';
import { refuseCopy } from './errors.js';
import { fingerprintOf } from './fingerprint.js';
import { Hasher } from './hash.js';
import { ABSENT } from './resources.js';
import type { Frame, Subject } from './subject.js';
import { Role, type Rows, type Table } from './table.js';

// An exported checkpoint, in little-endian 32-bit integers and plain data, but for `end`, which is a varint:
//
//   MAGIC, the fingerprint; the tick and the handles as data
//   per listed component: end; its members as `end` words; unless it is local, the members' rows, column by column
//   per resource: its `Presence`, and then its data; what the other owners of state have encoded, as data
//   a seal: the hash of all the bytes before it

/** "HKWR". */
export const MAGIC = 0x52574b48;

export const enum Presence {
  Absent,
  Present,
  Swapped,
}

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
  for (const number of [MAGIC, ...fingerprintOf(subject)]) writer.fixed(number, 4);
  writeData(writer, frame.tick);
  writeData(writer, capture(subject.handles.encode(frame.handles), null, null));
  for (const table of subject.listed) {
    const rows = frame.rows[table.index];
    writer.varint(rows.members.end);
    writer.raw(bytesIn(rows.members.words, rows.members.end << 2));
    if (table.role === Role.Simulated) writeRows(writer, table, rows);
  }
  for (const [i, resource] of frame.resources.entries()) {
    writer.varint(
      resource === ABSENT ? Presence.Absent : subject.resources[i].isSwapped ? Presence.Swapped : Presence.Present,
    );
    if (resource !== ABSENT) writeData(writer, resource);
  }
  writeData(writer, capture(frame.owners.encode(), null, refuseCopy('An entry of an inbox')));
  writer.fixed(sealOf(writer.written(), writer.written().length), 4);
  return writer.written().slice();
}

function writeRows(writer: ByteWriter, table: Table, { members, blocks, objects, copies }: Rows): void {
  table.columns.forEach(({ rowBytes }, i) => {
    eachRun(members, (row, count) => writer.raw(blocks[i].bytes.subarray(row * rowBytes, (row + count) * rowBytes)));
  });
  table.objects.forEach(({ name, copier }, i) => {
    const refuse = refuseCopy(`${table.name}.${name}`);
    for (const row of members.list().map((slot) => members.rowOf(slot))) {
      writeData(writer, copier === null ? capture(objects[i][row], null, refuse) : copies[i][row]);
    }
  });
}
