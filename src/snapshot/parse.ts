import { show } from '../errors.js';
import { Kind } from '../schema/fields.js';
import { lowestBit } from '../storage/bits.js';
import { ARRAY_TYPES } from '../storage/columns.js';
import type { NumberArray } from '../storage/lane.js';
import type { Encoded } from './codec.js';
import { FIELD_TYPES, Members } from './format.js';
import { Reader } from './reader.js';

export interface SavedField {
  readonly kind: Kind;
  /** 0 unless it is a `vec`. */
  readonly length: number;
  /** An `entityRef` is its entity's index plus one, or 0. */
  readonly values: NumberArray | Encoded[];
}

export interface SavedComponent {
  /** The saved components that it required then. An entity that lacks one had it removed. */
  readonly required: ReadonlySet<string>;
  /** The index of each row's entity. All differ. */
  readonly members: Int32Array;
  readonly fields: ReadonlyMap<string, SavedField>;
}

/** A file's contents, in which every count and index has been checked. */
export interface Saved {
  readonly version: number;
  /** By entity index. All differ. */
  readonly handles: Int32Array;
  readonly components: ReadonlyMap<string, SavedComponent>;
  readonly resources: ReadonlyMap<string, Encoded>;
}

const MAX_SLOT_BITS = 24;
const HANDLE_BITS = 30;
const MAX_VEC_LENGTH = 65_536;

/** Reads the sections of docs/snapshot-format.md. What it allocates is in proportion to the bytes that it has read. */
export function parse(input: Uint8Array | ArrayBuffer): Saved {
  const reader = new Reader(input);
  const handles = readEntities(reader);
  const membership = new Membership(reader, handles.length);
  const components = readNamed(reader, (): SavedComponent => {
    const required = new Set(readNamed(reader, () => null).keys());
    const members = membership.read();
    return { required, members, fields: readNamed(reader, () => readField(reader, members.length, handles.length)) };
  });
  const resources = readNamed(reader, () => reader.blob());
  if (reader.remaining > 0) reader.fail('there are bytes after the last section');
  return { version: reader.gameVersion, handles, components, resources };
}

function readNamed<T>(reader: Reader, readOne: () => T): Map<string, T> {
  const named = new Map<string, T>();
  for (let left = reader.count(); left > 0; left--) {
    const name = reader.string();
    if (named.has(name)) reader.fail(`the name ${show(name)} is repeated`);
    named.set(name, readOne());
  }
  return named;
}

function readEntities(reader: Reader): Int32Array {
  const handles = new Int32Array(reader.count());
  const slotBits = reader.varint();
  if (slotBits > MAX_SLOT_BITS) reader.fail('its handles are too wide');
  let slot = -1;
  let generation = 1;
  for (let index = 0; index < handles.length; index++) {
    const entry = reader.varint();
    slot += (entry >>> 1) + 1;
    if (entry & 1) generation = reader.varint();
    if (slot >= 1 << slotBits || generation === 0 || generation >= 1 << (HANDLE_BITS - slotBits)) {
      reader.fail('a handle is out of range');
    }
    handles[index] = (generation << slotBits) | slot;
  }
  return handles;
}

function readField(reader: Reader, rows: number, entities: number): SavedField {
  const [kind] = FIELD_TYPES[reader.varint()] ?? reader.fail('a field has an unknown type');
  const length = reader.varint();
  if (length > (kind < Kind.Bool ? MAX_VEC_LENGTH : 0)) reader.fail('a field has an impossible length');
  if (kind >= Kind.Str) {
    const values: Encoded[] = [];
    while (values.length < rows) values.push(kind === Kind.Str ? reader.string() : reader.blob());
    return { kind, length, values };
  }
  const values = reader.column(ARRAY_TYPES[kind], rows * (length || 1));
  if (kind === Kind.Entity && !areReferences(values as Int32Array, entities))
    reader.fail('an entityRef is out of range');
  return { kind, length, values };
}

function areReferences(values: Int32Array, entities: number): boolean {
  for (let row = 0; row < values.length; row++) if (values[row] < 0 || values[row] > entities) return false;
  return true;
}

/** Reads the members of one component after another. */
class Membership {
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
    if (this.all === null) {
      this.all = new Int32Array(total);
      for (let index = 0; index < total; index++) this.all[index] = index;
    }
    return this.all;
  }

  private readBitmap(rows: number): Int32Array {
    const bitmap = this.reader.raw((this.total + 7) >> 3);
    const members = new Int32Array(rows);
    let row = 0;
    for (let at = 0; at < bitmap.length && row <= rows; at++) {
      for (let bits = bitmap[at]; bits !== 0; bits &= bits - 1) members[row++] = (at << 3) | lowestBit(bits);
    }
    if (row !== rows || members[rows - 1] >= this.total) this.reader.fail('a bitmap does not match its count');
    return members;
  }

  private readList(rows: number): Int32Array {
    const { reader, total } = this;
    const members = new Int32Array(reader.requireRoom(rows));
    this.lastList ??= new Int32Array(total);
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
