import { throwBadArgument } from '../../core/errors.js';
import { putBack } from '../../core/plain/copy.js';
import { type Allocator, type Auditable, countBits } from '../../internal/data.js';
import { ByteReader, bytesOf } from '../shared/bytes.js';
import { readData } from '../shared/encoding.js';
import { throwBadCheckpoint, throwOtherGame } from './errors.js';
import { bytesIn, eachRun, MAGIC, Presence, sealOf } from './export.js';
import { DIFFERENCES, fingerprintOf } from './fingerprint.js';
import { ABSENT } from './resources.js';
import { Frame, type Subject } from './subject.js';
import { Role, type Rows, type Table } from './table.js';

/** A frame from the bytes of `export`, checked so far that restoring it gives a sound world. It changes nothing. */
export function importFrame(subject: Subject, given: unknown): Frame {
  const reader = open(subject, bytesOf(given) ?? throwBadArgument('A checkpoint', 'the bytes from `export`', given));
  const frame = new Frame(subject);
  const tick = readData(reader);
  if (!Number.isSafeInteger(tick) || (tick as number) < 0) throwBadCheckpoint('the tick is no whole number');
  frame.tick = (tick as number) + 0;
  frame.handles = subject.handles.decode(putBack(readData(reader), true), throwBadCheckpoint);
  for (const table of subject.listed) readTable(reader, table, frame.rows[table.index], frame.handles);
  for (const { value } of subject.core.extensions.entries.values()) (value as Auditable).validate?.(check, frame);
  subject.resources.forEach((resource, i) => {
    const presence = reader.byte();
    frame.resources[i] = presence === Presence.Absent ? ABSENT : readData(reader);
    if (!resource.admit(frame.resources[i], presence === Presence.Swapped))
      throwBadCheckpoint(`they lack the resource ${resource.name}`);
  });
  frame.owners.decode(putBack(readData(reader), true));
  if (reader.left > 0) throwBadCheckpoint('they go on past the end');
  return frame;
}

function open(subject: Subject, bytes: Uint8Array): ByteReader {
  const length = Math.max(0, bytes.length - 4);
  const reader = new ByteReader(bytes.subarray(0, length), throwBadCheckpoint);
  if (length < 4 || reader.int() !== MAGIC) throwBadCheckpoint('they do not start as one does');
  const isSealed = new ByteReader(bytes.subarray(length), throwBadCheckpoint).int() === sealOf(bytes, length);
  fingerprintOf(subject).forEach((number, i) => {
    // Another release may seal in another way.
    if (i === 1 && !isSealed) throwBadCheckpoint('they have been changed or cut short');
    if (reader.int() !== number) throwOtherGame('CHECKPOINT_MISMATCH', 'The checkpoint', DIFFERENCES[i]);
  });
  return reader;
}

function readTable(reader: ByteReader, table: Table, rows: Rows, { top, alive }: Allocator): void {
  const { members } = rows;
  const end = reader.count(4);
  if (end > top) throwBadCheckpoint('a count is out of range');
  const words = members.open(end);
  let count = 0;
  bytesIn(words, end << 2).set(reader.raw(end << 2));
  for (let word = 0; word < end; word++) {
    if ((words[word] & ~alive[word]) !== 0) throwBadCheckpoint(`a dead entity has ${table.name}`);
    count += countBits(words, word);
  }
  members.place(end);
  if (table.role === Role.Local) return;
  table.columns.forEach(({ rowBytes, width }, i) => {
    const blocks = rows.blocks[i];
    reader.requireLeft(count * rowBytes);
    blocks.reserve(members.blockCount * width);
    eachRun(members, (row, length) => blocks.bytes.set(reader.raw(length * rowBytes), row * rowBytes));
  });
  table.objects.forEach(({ name, isString, copier }, i) => {
    const values = copier === null ? rows.objects[i] : rows.copies[i];
    while (values.length < members.blockCount << 5) values.push(undefined);
    for (const slot of members.list()) {
      const data = readData(reader);
      if (isString && typeof data !== 'string') throwBadCheckpoint(`${table.name}.${name} is no string`);
      values[members.rowOf(slot)] = copier === null ? putBack(data, false) : data;
    }
  });
}

/** A restore copies link lists as they are, so they must hold all that `audit` asks of a world's. */
function check(holds: boolean, invariant: string, _?: number, about?: string): void {
  if (!holds) throwBadCheckpoint(`for ${about} it does not hold that ${invariant}`);
}
