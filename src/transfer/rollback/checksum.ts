import type { Blocks, NumberColumn } from './blocks.js';
import type { Hasher } from './hash.js';
import type { Frame, Subject } from './subject.js';
import { Role, type Rows, type Table } from './table.js';

/** Of what is in use and no more: a row that no member has may hold anything. It goes by the order of the options. */
export function checksumOf({ listed, handles }: Subject, frame: Frame, hasher: Hasher): number {
  handles.hash(frame.handles, hasher.reset());
  for (let i = 0; i < listed.length; i++) {
    const { members } = frame.rows[i];
    hasher.add(members.end);
    hasher.addInts(members.words, 0, members.end);
    if (listed[i].role === Role.Simulated) addRows(hasher, listed[i], frame.rows[i]);
  }
  for (let i = 0; i < frame.resources.length; i++) hasher.addData(frame.resources[i]);
  frame.owners.hash(hasher);
  return hasher.digest();
}

function addRows(hasher: Hasher, { columns, objects }: Table, rows: Rows): void {
  const { members } = rows;
  if (columns.length > 0) addNumbers(hasher, columns, rows);
  for (let i = 0; i < objects.length; i++) {
    // A ref with no copier is known only by its identity, which means nothing to another machine.
    if (!objects[i].isString && objects[i].copier === null) continue;
    const values = objects[i].isString ? rows.objects[i] : rows.copies[i];
    for (let word = 0; word < members.end; word++) {
      for (let left = members.words[word]; left !== 0; left &= left - 1) {
        hasher.addData(values[(members.blockOf[word] << 5) | (31 - Math.clz32(left & -left))]);
      }
    }
  }
}

/** By runs of members. Where their blocks lie follows from the members alone, so equal rows make equal runs. */
function addNumbers(hasher: Hasher, columns: readonly NumberColumn[], { members, blocks }: Rows): void {
  const { words, blockOf, end } = members;
  for (let word = 0; word < end; word++) {
    const base = blockOf[word] << 5;
    if (words[word] === -1) {
      let last = base + 32;
      for (; word + 1 < end && words[word + 1] === -1 && blockOf[word + 1] << 5 === last; word++) last += 32;
      addRun(hasher, columns, blocks, base, last);
      continue;
    }
    for (let left = words[word]; left !== 0; ) {
      const lowest = left & -left;
      const beyond = (left + lowest) | 0;
      const last = base + (beyond === 0 ? 32 : 31 - Math.clz32(beyond & -beyond));
      addRun(hasher, columns, blocks, base + 31 - Math.clz32(lowest), last);
      left &= beyond;
    }
  }
}

/** The rows from `first` up to `last`, of every column. */
function addRun(hasher: Hasher, columns: readonly NumberColumn[], blocks: Blocks[], first: number, last: number): void {
  for (let i = 0; i < columns.length; i++) {
    const { rowBytes, floatInts } = columns[i];
    const start = first * rowBytes;
    const end = last * rowBytes;
    if (((start | end) & 3) === 0) hasher.addInts(blocks[i].ints, start >>> 2, end >>> 2, floatInts);
    else hasher.addBytes(blocks[i].bytes, start, end);
  }
}
