import { allocate } from '../../core/errors.js';
import { Members } from './format.js';
import type { Reader } from './reader.js';
import { isAscending, type SlotIndex } from './slot-index.js';
import type { Writer } from './writer.js';

// The part of a component's section that says which entity each row belongs to, in both directions.

/** `slots` are in row order. */
export function writeMembers(writer: Writer, slotIndex: SlotIndex, slots: Int32Array): void {
  const total = slotIndex.slots.length;
  writer.varint(slots.length);
  if (slots === slotIndex.slots) {
    writer.varint(Members.All);
  } else if (slots.length * 8 > total && isAscending(slots)) {
    writer.varint(Members.Bitmap);
    writer.raw(bitmapOf(slots, slotIndex.slots));
  } else {
    writer.varint(Members.List);
    for (let row = 0, previous = 0; row < slots.length; row++) {
      const step = slotIndex.indexOf(slots[row]) - previous;
      writer.varint((step << 1) ^ (step >> 31));
      previous += step;
    }
  }
}

/** A bit for each of `all` that is among `some`. Both ascend. */
function bitmapOf(some: Int32Array, all: Int32Array): Uint8Array {
  const bitmap = allocate(Uint8Array, (all.length + 7) >> 3);
  for (let row = 0, index = 0; row < some.length; index++) {
    const isMember = +(all[index] === some[row]);
    bitmap[index >> 3] |= isMember << (index & 7);
    row += isMember;
  }
  return bitmap;
}

/** Reads the members of one component after another. */
export class Membership {
  /** One array for all the components that every entity has: they take no bytes that would justify one each. */
  private all: Int32Array | null = null;
  /** Per entity, the number of the last list that named it. */
  private lastList: Int32Array | null = null;
  private lists = 0;

  constructor(
    private readonly reader: Reader,
    private readonly total: number,
  ) {}

  read(): Int32Array {
    const { reader, total } = this;
    const rows = reader.varint();
    const form = reader.varint();
    if (rows === 0 || rows > total) reader.fail('a component has an impossible number of rows');
    if (form === Members.Bitmap) return this.readBitmap(rows);
    if (form === Members.List) return this.readList(rows);
    if (form !== Members.All || rows !== total) reader.fail('the members of a component have an unknown form');
    this.all ??= countUpTo(total);
    return this.all;
  }

  private readBitmap(rows: number): Int32Array {
    const bitmap = this.reader.raw((this.total + 7) >> 3);
    const members = allocate(Int32Array, rows);
    if (listBits(bitmap, members) !== rows || members[rows - 1] >= this.total) {
      this.reader.fail('a bitmap does not match its count');
    }
    return members;
  }

  private readList(rows: number): Int32Array {
    const { reader, total } = this;
    const members = allocate(Int32Array, reader.requireLeft(rows));
    this.lastList ??= allocate(Int32Array, total);
    const { lastList } = this;
    const list = ++this.lists;
    for (let row = 0, index = 0; row < rows; row++) {
      const step = reader.varint();
      index += (step >>> 1) ^ -(step & 1);
      if (index < 0 || index >= total || lastList[index] === list) reader.fail('a member is repeated or out of range');
      lastList[index] = list;
      members[row] = index;
    }
    return members;
  }
}

function countUpTo(total: number): Int32Array {
  const indices = allocate(Int32Array, total);
  for (let index = 0; index < total; index++) indices[index] = index;
  return indices;
}

/** Returns how many bits are set, which may be more than `members` has room for. */
function listBits(bitmap: Uint8Array, members: Int32Array): number {
  let row = 0;
  for (let at = 0; at < bitmap.length; at++) {
    for (let bits = bitmap[at]; bits !== 0; bits &= bits - 1)
      members[row++] = (at << 3) | (31 - Math.clz32(bits & -bits));
  }
  return row;
}
