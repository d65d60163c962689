import { allocate } from '../../core/errors.js';
import { throwMissingCopier } from './errors.js';

// A checkpoint's copy of plain data: a primitive stands for itself, and a `Copy` for an object. A copy remembers the
// object that it was taken from, and goes back into that one. Writing into whatever is at the same path now would
// overwrite a constant that the game has since put there.

export const enum Form {
  Object,
  Array,
  /** And up: the index in `TYPED_ARRAYS`, added to this. */
  Typed,
}

/** Deeper data is taken for a cycle. */
export const MAX_DEPTH = 64;

export const TYPED_ARRAYS = [
  Float32Array,
  Float64Array,
  Int8Array,
  Uint8Array,
  Uint8ClampedArray,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  BigInt64Array,
  BigUint64Array,
] as const;

type Plain = Record<string | number, unknown>;

export class Copy {
  form: Form = Form.Object;
  /** Null for one that was imported. */
  source: object | null = null;
  readonly keys: string[] = [];
  readonly values: unknown[] = [];
  /** For a typed array: its contents, and the same as integers, padded with zeros. */
  array: Uint8Array | null = null;
  ints: Int32Array | null = null;

  /** Makes it a typed array of this form and length, to be filled. */
  shape(form: Form, length: number): Uint8Array {
    if (this.form !== form || this.array?.length !== length) {
      const Type = TYPED_ARRAYS[form - Form.Typed] as Uint8ArrayConstructor;
      this.ints = allocate(Int32Array, Math.ceil((length * Type.BYTES_PER_ELEMENT) / 4));
      this.array = new Type(this.ints.buffer, 0, length);
      this.form = form;
      this.keys.length = 0;
      this.values.length = 0;
    }
    return this.array;
  }
}

/** -1 for an object that is not plain data. */
function formOf(value: object): Form | -1 {
  const prototype = Object.getPrototypeOf(value);
  if (prototype === Object.prototype || prototype === null) return Form.Object;
  if (prototype === Array.prototype) return Form.Array;
  for (let i = 0; i < TYPED_ARRAYS.length; i++) if (value instanceof TYPED_ARRAYS[i]) return Form.Typed + i;
  return -1;
}

/** A copy of `value`, in the memory of the copy `old` where it fits. `owner` and `key` name it in an error. */
export function capture(value: unknown, old: unknown, owner: string, key: string = '', depth: number = 0): unknown {
  if (typeof value === 'function' || typeof value === 'symbol') refuse(owner, key, `a ${typeof value}`);
  if (typeof value !== 'object' || value === null) return value;
  const form = formOf(value);
  if (form === -1) refuse(owner, key, `an instance of ${value.constructor?.name}`);
  if (depth === MAX_DEPTH) refuse(owner, key, `a cycle, or data more than ${MAX_DEPTH} deep`);
  const copy = old instanceof Copy ? old : new Copy();
  copy.source = value;
  if (form >= Form.Typed) {
    copy.shape(form, (value as Uint8Array).length).set(value as Uint8Array);
    return copy;
  }
  const { keys, values } = copy;
  let count = 0;
  if (form === Form.Array) {
    for (const list = value as unknown[]; count < list.length; count++) {
      values[count] = capture(list[count], count < values.length ? values[count] : 0, owner, key, depth + 1);
    }
  } else {
    for (const name in value) {
      keys[count] = name;
      values[count] = capture(
        (value as Plain)[name],
        count < values.length ? values[count] : 0,
        owner,
        name,
        depth + 1,
      );
      count++;
    }
  }
  copy.form = form;
  copy.array = null;
  copy.ints = null;
  if (values.length > count) values.length = count;
  if (keys.length > (form === Form.Array ? 0 : count)) keys.length = form === Form.Array ? 0 : count;
  return copy;
}

function refuse(owner: string, key: string, what: string): never {
  throwMissingCopier(owner, `cannot be copied: ${key === '' ? 'it is' : `its \`${key}\` holds`} ${what}`);
}

/** Whether two copies are of equal data. All NaNs are equal, and -0 is not 0. */
export function isSame(one: unknown, other: unknown): boolean {
  if (!(one instanceof Copy && other instanceof Copy)) return Object.is(one, other);
  const { form, array, keys, values } = one;
  if (form !== other.form || values.length !== other.values.length) return false;
  if (array !== null) return isSameArray(one, other);
  for (let i = 0; i < keys.length; i++) if (keys[i] !== other.keys[i]) return false;
  for (let i = 0; i < values.length; i++) if (!isSame(values[i], other.values[i])) return false;
  return true;
}

function isSameArray(one: Copy, other: Copy): boolean {
  const ours = one.array as Uint8Array;
  const theirs = other.array as Uint8Array;
  if (ours.length !== theirs.length) return false;
  const ints = one.ints as Int32Array;
  let same = 0;
  while (same < ints.length && ints[same] === (other.ints as Int32Array)[same]) same++;
  if (same === ints.length) return true;
  // Floats with other bits may still both be NaN.
  for (let i = Math.floor((4 * same) / ours.BYTES_PER_ELEMENT); i < ours.length; i++) {
    if (!Object.is(ours[i], theirs[i])) return false;
  }
  return true;
}

/** Puts the data back into the objects that it came from or, if `isFresh`, into new ones. Returns the outermost. */
export function putBack(saved: unknown, isFresh: boolean): unknown {
  if (!(saved instanceof Copy)) return saved;
  const { form, array, keys, values } = saved;
  const into = ((!isFresh && saved.source) || (array?.slice() ?? (form === Form.Array ? [] : {}))) as Plain;
  if (!isFresh) saved.source = into;
  if (array !== null) {
    if (!isFresh) (into as unknown as Uint8Array).set(array);
    return into;
  }
  if (form === Form.Object && !hasKeys(into, keys)) setKeys(into, keys);
  else if (form === Form.Array && into.length !== values.length) into.length = values.length;
  for (let i = 0; i < values.length; i++) {
    const key = form === Form.Array ? i : keys[i];
    const value = putBack(values[i], isFresh);
    // A frozen constant is as it was, and would refuse the write.
    if (!Object.is(into[key], value)) write(into, key, value);
  }
  return into;
}

/** A getter with no setter follows from the other properties. */
function write(into: Plain, key: string | number, value: unknown): void {
  try {
    into[key] = value;
  } catch (error) {
    if (Object.getOwnPropertyDescriptor(into, key)?.get === undefined) throw error;
  }
}

function hasKeys(object: object, keys: readonly string[]): boolean {
  let count = 0;
  for (const key in object) if (count >= keys.length || keys[count++] !== key) return false;
  return count === keys.length;
}

/** The order of keys is state too, since a game may loop over them. Defined, so that `__proto__` is a key like any other. */
function setKeys(object: Plain, keys: readonly string[]): void {
  for (const key in object) delete object[key];
  for (const key of keys) Object.defineProperty(object, key, { writable: true, enumerable: true, configurable: true });
}

/**
 * For an imported copy: takes as its sources the objects of `present` that are at the same paths and can hold it. A
 * frozen one is taken for a constant, and left alone, unless it is the outermost.
 */
export function adoptSources(saved: unknown, present: unknown, taken: Set<object> = new Set()): void {
  if (!(saved instanceof Copy) || typeof present !== 'object' || present === null) return;
  const { form, array, keys, values } = saved;
  if (formOf(present) !== form || taken.has(present)) return;
  const { length } = present as unknown[];
  const isAlike = form === Form.Object ? hasKeys(present, keys) : length === (array ?? values).length;
  if (!isAlike && (array !== null || !Object.isExtensible(present))) return;
  const isFrozen = array === null && Object.isFrozen(present);
  if (isFrozen && taken.size > 0) return;
  taken.add(present);
  let needsWrite = false;
  values.forEach((value, i) => {
    const key = form === Form.Array ? i : keys[i];
    const own = Object.hasOwn(present, key) ? (present as Plain)[key] : undefined;
    adoptSources(value, own, taken);
    needsWrite ||= value instanceof Copy ? value.source === null : !Object.is(value, own);
  });
  if (!isFrozen || !needsWrite) saved.source = present;
}
