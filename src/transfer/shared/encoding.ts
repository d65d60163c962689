import { Copy, HOLE, isSame, MAX_DEPTH } from '../../core/plain/copy.js';
import { Form, TYPED_ARRAYS } from '../../core/plain/objects.js';
import { type ByteReader, type ByteWriter, bytesOf } from './bytes.js';

// Plain data as bytes, as docs/snapshot-format.md describes it. Files outlive releases, so the tags may not change.

/** What a value starts with. Below these are the indices of `CONSTANTS`. A `Copy` has its `Form` added to its tag. */
const enum Tag {
  Number = 4,
  String,
  BigInt,
  Copy,
  Hole = 126,
  /** Ahead of an object that has been written before, with its number. The data follows again, so a few bytes never stand for many. */
  Again,
}

const CONSTANTS: readonly unknown[] = [undefined, null, false, true];

/** For what `capture` returned. `seen` numbers the objects as they end, and is null inside one that is written again. */
export function writeData(writer: ByteWriter, data: unknown, seen?: Map<object, number> | null): void {
  if (typeof data === 'number') {
    writer.varint(Tag.Number);
    writer.reserve(8);
    writer.data.setFloat64(writer.at, data, true);
    writer.at += 8;
  } else if (typeof data === 'string' || typeof data === 'bigint') {
    writer.varint(typeof data === 'string' ? Tag.String : Tag.BigInt);
    // Hexadecimal, since reading decimal digits takes quadratic time.
    writer.blob(data.toString(16));
  } else if (data instanceof Copy) {
    writeCopy(writer, data, seen === undefined ? new Map() : seen);
  } else {
    writer.varint(data === HOLE ? Tag.Hole : CONSTANTS.indexOf(data));
  }
}

function writeCopy(writer: ByteWriter, copy: Copy, seen: Map<object, number> | null): void {
  const { form, array, keys, values } = copy;
  const first = copy.twin ?? copy;
  const identity = first.source ?? first;
  const number = seen?.get(identity);
  if (number !== undefined) {
    writer.varint(Tag.Again);
    writer.varint(number);
  }
  writer.varint(Tag.Copy + form);
  writer.varint((array ?? values).length);
  if (array !== null) writer.raw(bytesOf(array) as Uint8Array);
  for (const key of keys) writer.blob(key);
  for (const value of values) writeData(writer, value, number === undefined ? seen : null);
  if (number === undefined) seen?.set(identity, seen.size);
}

/** The result is as from `capture`, with no sources. `putBack` keeps an object that two paths share, unless `isFresh`. */
export function readData(
  reader: ByteReader,
  depth: number = 0,
  seen: Copy[] | null = [],
  isElement: boolean = false,
): unknown {
  const tag = reader.byte();
  if (tag === Tag.Hole && isElement) return HOLE;
  if (tag === Tag.Again && seen !== null) {
    const twin = seen[reader.varint()];
    const again = readData(reader, depth, null);
    if (!twin || !isSame(twin, again)) reader.fail('an object that comes twice differs');
    return Object.assign(again as Copy, { twin });
  }
  if (tag < Tag.Number) return CONSTANTS[tag];
  if (tag === Tag.Number) return reader.data.getFloat64(reader.take(8), true);
  if (tag === Tag.String) return reader.string();
  if (tag === Tag.BigInt) {
    const [, sign, digits] = reader.string().match(/^(-?)([\da-f]+)$/) ?? reader.fail('a BigInt has no digits');
    return sign ? -BigInt(`0x${digits}`) : BigInt(`0x${digits}`);
  }
  const form: Form = tag - Tag.Copy;
  if (form >= Form.Typed + TYPED_ARRAYS.length || depth === MAX_DEPTH) reader.fail('a value is no plain data');
  const copy = new Copy();
  if (form >= Form.Typed) {
    const array = copy.shape(form, reader.count(TYPED_ARRAYS[form - Form.Typed].BYTES_PER_ELEMENT));
    bytesOf(array)?.set(reader.raw(array.byteLength));
  } else {
    const count = reader.count();
    copy.form = form;
    for (let i = 0; form === Form.Object && i < count; i++) copy.keys.push(reader.string());
    if (new Set(copy.keys).size < copy.keys.length) reader.fail('an object has a key twice');
    for (let i = 0; i < count; i++) copy.values.push(readData(reader, depth + 1, seen, form === Form.Array));
  }
  seen?.push(copy);
  return copy;
}
