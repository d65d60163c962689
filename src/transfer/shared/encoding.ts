import { Copy, MAX_DEPTH } from '../../core/plain/copy.js';
import { Form, TYPED_ARRAYS } from '../../core/plain/objects.js';
import { type ByteReader, type ByteWriter, bytesOf } from './bytes.js';

// Plain data as bytes, as docs/snapshot-format.md describes it. Files outlive releases, so the tags may not change.

/** What a value starts with. Below these are the indices of `CONSTANTS`. A `Copy` has its `Form` added to its tag. */
const enum Tag {
  Number = 4,
  String,
  BigInt,
  Copy,
}

const CONSTANTS: readonly unknown[] = [undefined, null, false, true];

/** For what `capture` returned. */
export function writeData(writer: ByteWriter, data: unknown): void {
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
    const { form, array, keys, values } = data;
    writer.varint(Tag.Copy + form);
    writer.varint((array ?? values).length);
    if (array !== null) writer.raw(bytesOf(array) as Uint8Array);
    for (const key of keys) writer.blob(key);
    for (const value of values) writeData(writer, value);
  } else {
    writer.varint(CONSTANTS.indexOf(data));
  }
}

/** The result is as from `capture`, with no sources. */
export function readData(reader: ByteReader, depth: number = 0): unknown {
  const tag = reader.byte();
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
    return copy;
  }
  const count = reader.count();
  copy.form = form;
  for (let i = 0; form === Form.Object && i < count; i++) copy.keys.push(reader.string());
  if (new Set(copy.keys).size < copy.keys.length) reader.fail('an object has a key twice');
  for (let i = 0; i < count; i++) copy.values.push(readData(reader, depth + 1));
  return copy;
}
