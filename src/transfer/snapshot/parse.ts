import { show } from '../../core/errors.js';
import type { FieldType } from '../../core/schema/fields.js';
import { ARRAY_TYPES, type NumberArray } from '../../internal/data.js';
import type { Encoded } from '../shared/bytes.js';
import { readEntities } from './entities.js';
import { typeOf } from './format.js';
import { Membership } from './members.js';
import { Reader } from './reader.js';

export interface SavedField {
  readonly type: FieldType;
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

const MAX_VEC_LENGTH = 65_536;

/**
 * Reads the sections of docs/snapshot-format.md. What it allocates is in proportion to the bytes that it has read.
 * Unless `mustCopy`, its columns may be views of `input`.
 */
export function parse(input: Uint8Array | ArrayBuffer, mustCopy: boolean): Saved {
  const reader = new Reader(input, mustCopy);
  const handles = readEntities(reader);
  const membership = new Membership(reader, handles.length);
  const components = readNamed(reader, (): SavedComponent => {
    const required = new Set(readNamed(reader, () => null).keys());
    const members = membership.read();
    return { required, members, fields: readNamed(reader, () => readField(reader, members.length, handles.length)) };
  });
  const resources = readNamed(reader, () => reader.blob());
  if (reader.left > 0) reader.fail('there are bytes after the last section');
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

function readField(reader: Reader, rows: number, entities: number): SavedField {
  const code = reader.varint();
  const type = typeOf(code, reader.varint()) ?? reader.fail('a field has an unknown type');
  if (type.length > (type.isNumber ? MAX_VEC_LENGTH : 0)) reader.fail('a field has an impossible length');
  if (type.isObject) {
    const values: Encoded[] = [];
    while (values.length < rows) values.push(type.isString ? reader.string() : reader.blob());
    return { type, values };
  }
  const values = reader.column(ARRAY_TYPES[type.kind], rows * type.stride);
  if (type.isEntity && !areReferences(values as Int32Array, entities)) reader.fail('an entityRef is out of range');
  return { type, values };
}

function areReferences(values: Int32Array, entities: number): boolean {
  for (let row = 0; row < values.length; row++) if (values[row] < 0 || values[row] > entities) return false;
  return true;
}
