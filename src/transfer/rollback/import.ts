import { throwBadArgument } from '../../core/errors.js';
import { countBits, wordsFor } from '../../internal/data.js';
import { ByteReader, bytesOf } from '../shared/bytes.js';
import { readData } from '../shared/encoding.js';
import { throwBadCheckpoint, throwOtherGame } from './errors.js';
import { bytesIn, eachRun, MAGIC, sealOf } from './export.js';
import { DIFFERENCES, fingerprintOf } from './fingerprint.js';
import type { Handles } from './handles.js';
import { ABSENT } from './resources.js';
import { requireSoundLinks } from './soundness.js';
import { Frame, type Subject } from './subject.js';
import { Role, type Rows, type Table } from './table.js';

const HANDLE_LIMIT = 1 << 30;

/** A frame from the bytes of `export`, checked so far that restoring it gives a sound world. It changes nothing. */
export function importFrame(subject: Subject, given: unknown): Frame {
  const reader = open(subject, bytesOf(given) ?? throwBadArgument('A checkpoint', 'the bytes from `export`', given));
  const frame = new Frame(subject);
  const tick = readData(reader);
  if (!Number.isSafeInteger(tick) || (tick as number) < 0) throwBadCheckpoint('the tick is no whole number');
  frame.tick = (tick as number) + 0;
  readHandles(reader, subject, frame.handles);
  for (const table of subject.listed) readTable(reader, table, frame.rows[table.index], frame.handles);
  requireSoundLinks(subject, frame);
  subject.resources.forEach((resource, i) => {
    frame.resources[i] = reader.byte() === 0 ? ABSENT : readData(reader);
    if (!resource.admit(frame.resources[i])) throwBadCheckpoint(`they lack the resource ${resource.name}`);
  });
  const problem = frame.app.fromJSON(parse(reader.string()));
  if (problem !== null) throwBadCheckpoint(problem);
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

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

function readHandles(reader: ByteReader, { core: { capacity, entities } }: Subject, handles: Handles): void {
  const { slotMask } = entities;
  const top = reader.count(132);
  if (top > wordsFor(capacity)) throwBadCheckpoint('a count is out of range');
  handles.open(top);
  handles.blocks.reserve(handles.slots.blockCount << 5);
  const { alive, resting, blocks } = handles;
  bytesIn(blocks.ints, top << 7).set(reader.raw(top << 7));
  bytesIn(resting, top << 2).set(reader.raw(top << 2));
  for (let slot = 0; slot < top << 5; slot++) {
    const entry = blocks.ints[slot];
    const isResting = (resting[slot >> 5] & (1 << slot)) !== 0;
    // A free slot has the complement of its last handle, which must leave room for one more.
    const isValid = entry > 0 ? entry > slotMask && entry < HANDLE_LIMIT : ~entry < HANDLE_LIMIT - slotMask - 1;
    const namesSlot = entry !== 0 && ((entry > 0 ? entry : ~entry) & slotMask) === slot;
    const isSound =
      slot < capacity ? isValid && namesSlot && (!isResting || entry === ~slot) : entry === 0 && !isResting;
    if (!isSound) throwBadCheckpoint(`the handle of slot ${slot} is none`);
    if (entry <= 0) continue;
    alive[slot >> 5] |= 1 << slot;
    handles.count++;
  }
}

function readTable(reader: ByteReader, table: Table, rows: Rows, { top, alive }: Handles): void {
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
    if (count > 0 && !isString && copier === null) throwBadCheckpoint(`${table.name}.${name} has no copier to read it`);
    const values = isString ? rows.objects[i] : rows.copies[i];
    while (values.length < members.blockCount << 5) values.push(undefined);
    for (const slot of members.list()) values[members.rowOf(slot)] = isString ? reader.string() : readData(reader);
  });
}
