import type { Blocks, Members, NumberColumn } from './blocks.js';
import type { Hasher } from './hash.js';
import type { Frame, Subject } from './subject.js';
import { Role, type Rows, type Table } from './table.js';

/** Of what is in use and no more: a row that no member has may hold anything. It goes by the order of the options. */
export function checksumOf({ listed }: Subject, frame: Frame, hasher: Hasher): number {
  const { top, blocks, resting } = frame.handles;
  hasher.reset().add(top);
  hasher.addInts(blocks.ints, 0, top << 5, 0);
  hasher.addInts(resting, 0, top, 0);
  for (let i = 0; i < listed.length; i++) {
    const { members } = frame.rows[i];
    hasher.add(members.end);
    hasher.addInts(members.words, 0, members.end, 0);
    if (listed[i].role === Role.Simulated) addRows(hasher, listed[i], frame.rows[i]);
  }
  for (let i = 0; i < frame.resources.length; i++) hasher.addData(frame.resources[i]);
  hasher.add(frame.app.hash());
  return hasher.digest();
}

function addRows(hasher: Hasher, { columns, objects }: Table, rows: Rows): void {
  const { members } = rows;
  for (let i = 0; i < columns.length; i++) addColumn(hasher, columns[i], members, rows.blocks[i]);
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
function addColumn(
  hasher: Hasher,
  { rowBytes, width, floatInts }: NumberColumn,
  members: Members,
  blocks: Blocks,
): void {
  const { words, blockOf, end } = members;
  for (let word = 0; word < end; word++) {
    const block = blockOf[word];
    if (words[word] === -1) {
      let count = 1;
      for (; word + 1 < end && words[word + 1] === -1 && blockOf[word + 1] === block + count; word++) count++;
      hasher.addInts(blocks.ints, block * width, (block + count) * width, floatInts);
      continue;
    }
    for (let left = words[word]; left !== 0; ) {
      const lowest = left & -left;
      const beyond = (left + lowest) | 0;
      const first = (block << 5) + 31 - Math.clz32(lowest);
      const last = (block << 5) + (beyond === 0 ? 32 : 31 - Math.clz32(beyond & -beyond));
      if (rowBytes % 4 === 0) hasher.addInts(blocks.ints, (first * rowBytes) >>> 2, (last * rowBytes) >>> 2, floatInts);
      else hasher.addBytes(blocks.bytes, first * rowBytes, last * rowBytes);
      left &= beyond;
    }
  }
}
