import type { Members } from './blocks.js';
import { Writer } from './bytes.js';
import { throwMissingCopier } from './errors.js';
import { fingerprintOf } from './fingerprint.js';
import { Hasher } from './hash.js';
import type { Frame, Subject } from './subject.js';
import { Role, type Rows, type Table } from './table.js';

// An exported checkpoint, in little-endian 32-bit integers unless it says otherwise:
//
//   MAGIC, the fingerprint, the tick as data
//   top; 32 handles for each of `top` words; their resting slots as words
//   per listed component: end; its members as `end` words; unless it is local, the members' rows, column by column
//   the resources as data; the App's state as JSON text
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

export function exportFrame(subject: Subject, frame: Frame): Uint8Array {
  const writer = new Writer();
  const { top, blocks, resting } = frame.handles;
  for (const number of [MAGIC, ...fingerprintOf(subject)]) writer.int(number);
  writer.data(frame.tick);
  writer.int(top);
  writer.raw(blocks.ints, 0, top << 7);
  writer.raw(resting, 0, top << 2);
  for (const table of subject.listed) {
    const rows = frame.rows[table.index];
    writer.int(rows.members.end);
    writer.raw(rows.members.words, 0, rows.members.end << 2);
    if (table.role === Role.Simulated) writeRows(writer, table, rows);
  }
  for (const resource of frame.resources) writer.data(resource);
  writer.text(JSON.stringify(frame.app.toJSON()));
  writer.int(sealOf(writer.written(), writer.written().length));
  return writer.written().slice();
}

function writeRows(writer: Writer, table: Table, { members, blocks, objects, copies }: Rows): void {
  table.columns.forEach(({ rowBytes }, i) => {
    eachRun(members, (row, count) => writer.raw(blocks[i].bytes, row * rowBytes, count * rowBytes));
  });
  table.objects.forEach(({ name, isString, copier }, i) => {
    for (const slot of members.list()) {
      if (isString) writer.text(String(objects[i][members.rowOf(slot)]));
      else if (copier !== null) writer.data(copies[i][members.rowOf(slot)]);
      else throwMissingCopier(`${table.name}.${name}`, 'is a ref, which cannot be exported as it is');
    }
  });
}
