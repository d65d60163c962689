import { entityToNumber } from '../../../core/schema/entity.js';
import type { NumberArray, Store } from '../../../internal/data.js';
import { IntList, withRoom } from '../arrays.js';
import type { FieldSpec } from '../protocol.js';
import type { PacketReader } from './packet-reader.js';
import type { Replicas } from './replicas.js';

/** A predicted component, whose rows are copied as bytes. */
export class ExactTable {
  /** Of one row. */
  readonly size: number = 0;
  private readonly columns: { readonly bytes: Uint8Array; readonly size: number }[] = [];
  /** Where the `entityRef` fields are in a row. */
  readonly references: number[] = [];

  constructor(
    readonly store: Store,
    fields: readonly FieldSpec[],
  ) {
    for (const { index, type } of fields) {
      const { buffer, byteOffset, byteLength } = store.columns.arrays[index] as NumberArray;
      const size = type.bytes * type.stride;
      if (type.isEntity) this.references.push(this.size);
      this.columns.push({ bytes: new Uint8Array(buffer, byteOffset, byteLength), size });
      this.size += size;
    }
  }

  /** Copies a row out of the world. Says whether `row` held anything else. */
  get(slot: number, row: Uint8Array, from: number): boolean {
    let flipped = 0;
    for (let i = 0, at = from; i < this.columns.length; i++) {
      const { bytes, size } = this.columns[i];
      for (let k = slot * size, end = k + size; k < end; k++, at++) {
        flipped |= bytes[k] ^ row[at];
        row[at] = bytes[k];
      }
    }
    return flipped !== 0;
  }

  put(slot: number, row: Uint8Array, from: number): void {
    let flipped = 0;
    for (let i = 0, at = from; i < this.columns.length; i++) {
      const { bytes, size } = this.columns[i];
      for (let k = slot * size, end = k + size; k < end; k++, at++) {
        flipped |= bytes[k] ^ row[at];
        bytes[k] = row[at];
      }
    }
    if (flipped !== 0) this.store.markChanged(slot);
  }
}

export const enum Entry {
  Remote,
  /** The handle of what stands for it here, or 0. */
  Local,
  /** The input that claims it, or -1, and its place among that input's. */
  Input,
  Order,
  /** One for each table: where its row is in `bytes`, or -1. */
  Rows,
}

/** The predicted rows of some entities, apart from the world: those of a packet's owned section, or a copy of the world's. */
export class OwnedRows {
  acknowledged = -1;
  readonly entries = new IntList();
  /** Cells per entry. */
  readonly stride: number;
  protected bytes: Uint8Array = new Uint8Array(0);
  protected top = 0;
  /** Two per `entityRef`: where it is in `bytes`, and the server's handle. */
  private readonly references = new IntList();

  constructor(readonly tables: readonly ExactTable[]) {
    this.stride = Entry.Rows + tables.length;
  }

  read(reader: PacketReader): void {
    const { tables, entries, references } = this;
    if (tables.length === 0) return;
    entries.count = references.count = this.top = 0;
    this.acknowledged = reader.varint() - 1;
    for (let remote = reader.varint(); remote > 0; remote = reader.varint()) {
      const input = reader.varint() - 1;
      this.addEntry(remote, 0, input, input < 0 ? 0 : reader.varint());
      for (let i = 0; i < tables.length; i++) {
        const table = tables[i];
        const at = this.addRow(table, reader.byte() !== 0);
        if (at < 0) continue;
        const from = reader.take(table.size);
        for (let k = 0; k < table.size; k++) this.bytes[at + k] = reader.bytes[from + k];
        for (let k = 0; k < table.references.length; k++) {
          references.push(at + table.references[k]);
          references.push(reader.data.getInt32(from + table.references[k], true) & 0x3fffffff);
        }
      }
    }
  }

  protected addEntry(remote: number, local: number, input: number, order: number): void {
    this.entries.push(remote);
    this.entries.push(local);
    this.entries.push(input);
    this.entries.push(order);
  }

  /** Returns where the row goes, or -1 for none. */
  protected addRow({ size }: ExactTable, isPresent: boolean): number {
    const at = isPresent ? this.top : -1;
    if (isPresent) this.top += size;
    this.bytes = withRoom(this.bytes, this.top);
    this.entries.push(at);
    return at;
  }

  /** Finds each entry's replica. */
  locate(replicas: Replicas): void {
    const { items, count } = this.entries;
    for (let at = 0; at < count; at += this.stride)
      items[at + Entry.Local] = entityToNumber(replicas.localOf(items[at]));
  }

  /** Turns the `entityRef`s into local handles, once the entries have theirs. */
  translate(replicas: Replicas): void {
    const { references, entries, bytes } = this;
    for (let k = 0; k < references.count; k += 2) {
      const remote = references.items[k + 1];
      let local = entityToNumber(replicas.localOf(remote));
      for (let at = 0; local === 0 && remote !== 0 && at < entries.count; at += this.stride)
        if (entries.items[at] === remote) local = entries.items[at + Entry.Local];
      for (let i = 0; i < 4; i++) bytes[references.items[k] + i] = local >> (8 * i);
    }
  }

  /** Writes to the living entities those rows that they have, of every table or of just one. */
  write({ handles, slotMask }: { handles: Int32Array; slotMask: number }, only: Store | null = null): void {
    const { tables, bytes } = this;
    const { items, count } = this.entries;
    for (let at = 0; at < count; at += this.stride) {
      const local = items[at + Entry.Local];
      const slot = local & slotMask;
      if (local === 0 || handles[slot] !== local) continue;
      for (let i = 0; i < tables.length; i++) {
        const { store } = tables[i];
        const row = items[at + Entry.Rows + i];
        if (row >= 0 && store.has(slot) && (only === null || only === store)) tables[i].put(slot, bytes, row);
      }
    }
  }
}
