import { allocate } from '../../core/errors.js';
import type { Entities } from '../../internal/data.js';
import { putVarint } from '../shared/bytes.js';
import type { Reader } from './reader.js';
import type { Writer } from './writer.js';

// The section of saved handles, in both directions.

const MAX_SLOT_BITS = 24;
const HANDLE_BITS = 30;
/** A gap and a generation have 31 bits between them, and each may waste most of a byte. */
const MAX_ENTRY_BYTES = 6;

export function writeEntities(writer: Writer, { handles, slotMask }: Entities, slots: Int32Array): void {
  const slotBits = 32 - Math.clz32(slotMask);
  const entries = allocate(Uint8Array, slots.length * MAX_ENTRY_BYTES);
  writer.varint(slots.length);
  writer.varint(slotBits);
  writer.borrow(entries.subarray(0, putEntries(entries, handles, slots, slotBits)));
}

function putEntries(entries: Uint8Array, handles: Int32Array, slots: Int32Array, slotBits: number): number {
  let at = 0;
  let previous = -1;
  let lastGeneration = 1;
  for (let index = 0; index < slots.length; index++) {
    const slot = slots[index];
    const generation = handles[slot] >> slotBits;
    const differs = generation !== lastGeneration;
    at = putVarint(entries, at, ((slot - previous - 1) << 1) | +differs);
    if (differs) at = putVarint(entries, at, generation);
    previous = slot;
    lastGeneration = generation;
  }
  return at;
}

/** The slots ascend, so no handle can be repeated. */
export function readEntities(reader: Reader): Int32Array {
  const handles = allocate(Int32Array, reader.count());
  const slotBits = reader.varint();
  if (slotBits > MAX_SLOT_BITS) reader.fail('its handles are too wide');
  let slot = -1;
  let generation = 1;
  for (let index = 0; index < handles.length; ) {
    const entry = reader.varint();
    if (entry & 1) generation = reader.varint();
    const first = slot + (entry >>> 1) + 1;
    // An entry of 0 is the next slot in the same generation, and most are.
    const count = 1 + reader.zeros(handles.length - index - 1);
    slot = first + count - 1;
    if (slot >= 1 << slotBits || generation === 0 || generation >= 1 << (HANDLE_BITS - slotBits)) {
      reader.fail('a handle is out of range');
    }
    fillFrom(handles, index, count, (generation << slotBits) | first);
    index += count;
  }
  return handles;
}

function fillFrom(handles: Int32Array, index: number, count: number, first: number): void {
  for (let k = 0; k < count; k++) handles[index + k] = first + k;
}
