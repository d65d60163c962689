import { allocate } from '../errors.js';
import { Form, formOf, isObject, type Plain, TYPED_ARRAYS } from './objects.js';

// A record of plain data: a primitive stands for itself, and a `Copy` for an object. A copy remembers the object that
// it was taken from, and goes back into that one. Writing into whatever is at the same path now would overwrite a
// constant that the game has since put there. Data that keeps its shape is captured and put back with no garbage.

/** How deep plain data may be nested. Deeper data is taken for a cycle. */
export const MAX_DEPTH = 256;

/** Says why a value is no plain data, as in "its `next` holds a function". */
export type Refuse = (why: string) => never;

/** Stands for an index that a sparse array lacks. */
export const HOLE: unique symbol = /* @__PURE__ */ Symbol('hole');

type Collection = Map<unknown, unknown> & Set<unknown>;

export class Copy {
  form: Form = Form.Object;
  /** Null for one that was decoded. */
  source: object | null = null;
  /** For data from elsewhere: an earlier, equal copy that was taken from the same object, and so stands for this one. */
  twin: Copy | null = null;
  readonly keys: string[] = [];
  /** For a `Map`: its keys and values in turn. */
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

/**
 * A copy of `value`, in the memory of the copy `old` where it fits. With no `refuse`, an instance or a function stands
 * for itself, and data that is too deep throws a `RangeError`.
 */
export function capture(value: unknown, old: unknown, refuse: Refuse | null, key = '', depth = 0): unknown {
  if (typeof value === 'function' || typeof value === 'symbol') refuse?.(holds(key, `a ${typeof value}`));
  if (!isObject(value)) return value;
  const form = formOf(value);
  if (form === Form.Instance) return refuse?.(holds(key, `an instance of ${value.constructor?.name}`)) ?? value;
  if (depth === MAX_DEPTH) {
    const why = holds(key, `a cycle, or data more than ${MAX_DEPTH} deep`);
    throw refuse?.(why) ?? new RangeError(why);
  }
  const copy = old instanceof Copy ? old : new Copy();
  copy.source = value;
  copy.twin = null;
  if (form >= Form.Typed) {
    copy.shape(form, (value as Uint8Array).length).set(value as Uint8Array);
    return copy;
  }
  const { keys, values } = copy;
  let count = 0;
  if (form === Form.Object) {
    for (const name in value) {
      keys[count] = name;
      values[count] = capture((value as Plain)[name], values[count++], refuse, name, depth + 1);
    }
  } else if (form === Form.Array) {
    for (const list = value as unknown[]; count < list.length; count++) {
      const isHole = list[count] === undefined && !(count in list);
      values[count] = isHole ? HOLE : capture(list[count], values[count], refuse, key, depth + 1);
    }
  } else {
    for (const member of (value as Collection).keys()) {
      values[count] = capture(member, values[count++], refuse, key, depth + 1);
      if (form === Form.Set) continue;
      values[count] = capture((value as Collection).get(member), values[count++], refuse, key, depth + 1);
    }
  }
  copy.form = form;
  copy.array = null;
  copy.ints = null;
  if (values.length > count) values.length = count;
  if (keys.length > (form === Form.Object ? count : 0)) keys.length = form === Form.Object ? count : 0;
  return copy;
}

function holds(key: string, what: string): string {
  return `${key === '' ? 'it is' : `its \`${key}\` holds`} ${what}`;
}

/** As `capture` with no `refuse`, but undefined for data that is too deep. */
export function tryCapture(value: unknown, old: unknown): unknown {
  try {
    return capture(value, old, null);
  } catch {
    return undefined;
  }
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
  if (saved.twin !== null) return putBack(saved.twin, isFresh);
  const { form, array, keys, values } = saved;
  const into = ((!isFresh && saved.source) || (array?.slice() ?? new CONTAINERS[form]())) as Plain;
  if (!isFresh) saved.source = into;
  if (array !== null) {
    if (!isFresh) (into as unknown as Uint8Array).set(array);
    return into;
  }
  if (form >= Form.Map) return refill(into as unknown as Collection, saved, isFresh);
  if (form === Form.Object && !hasKeys(into, keys)) setKeys(into, keys);
  else if (form === Form.Array && into.length !== values.length) into.length = values.length;
  for (let i = 0; i < values.length; i++) {
    const key = form === Form.Array ? i : keys[i];
    const value = putBack(values[i], isFresh);
    if (value === HOLE) delete into[key];
    // A frozen constant is as it was, and would refuse the write.
    else if (!Object.is(into[key], value) || (value === undefined && !(key in into))) write(into, key, value);
  }
  return into;
}

/** Indexed by `Form`. */
const CONTAINERS: readonly (new () => object)[] = [Object, Array, Map, Set];

/** A collection that has its keys in order is not cleared, which would make garbage. */
function refill(into: Collection, { form, values }: Copy, isFresh: boolean): object {
  const step = form === Form.Map ? 2 : 1;
  let at = 0;
  let isInOrder = into.size * step <= values.length;
  for (const key of into.keys()) {
    isInOrder &&= Object.is(key, sourceOf(values[at]));
    at += step;
  }
  if (!isInOrder) into.clear();
  for (let i = 0; i < values.length; i += step) {
    if (form === Form.Set) into.add(putBack(values[i], isFresh));
    else into.set(putBack(values[i], isFresh), putBack(values[i + 1], isFresh));
  }
  return into;
}

function sourceOf(saved: unknown): unknown {
  return saved instanceof Copy ? (saved.source ?? saved) : saved;
}

/** Lets go of the objects that a copy was taken from, and keeps its memory for the next `capture`. */
export function forget(saved: unknown): unknown {
  if (!(saved instanceof Copy)) return undefined;
  saved.source = null;
  for (let i = 0; i < saved.values.length; i++) saved.values[i] = forget(saved.values[i]);
  return saved;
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

/**
 * The order of keys is state too, since a game may loop over them. They are defined, so that `__proto__` is a key like
 * any other. Methods and accessors are no data, and stay.
 */
function setKeys(object: Plain, keys: readonly string[]): void {
  const old = Object.getOwnPropertyDescriptors(object);
  for (const key in object) if (old[key]?.writable && typeof old[key].value !== 'function') delete object[key];
  for (const key of keys) {
    if (!Object.hasOwn(object, key))
      Object.defineProperty(object, key, { writable: true, enumerable: true, configurable: true });
  }
}

/**
 * For a copy from elsewhere: takes as its sources the objects of `present` that are at the same paths, can hold it, and
 * pass `isOwn`. Any other is never written to, but stays if it has the same content.
 */
export function adopt(
  saved: unknown,
  present: unknown,
  isOwn: (one: object, source: object | null) => boolean,
  taken = new Set<object>(),
): void {
  if (!(saved instanceof Copy) || !isObject(present) || formOf(present) !== saved.form || taken.has(present)) return;
  const { form, array, keys, values, source } = saved;
  if (saved.twin !== null || (taken.size > 0 && source !== null && Object.isFrozen(source))) return;
  if (!isOwn(present, source)) {
    const theirs = taken.size > 0 ? tryCapture(present, null) : null;
    if (isSame(saved, theirs)) Object.assign(saved, theirs);
    return;
  }
  const isAlike = form === Form.Object ? hasKeys(present, keys) : (present as []).length === (array ?? values).length;
  if (!isAlike && (array !== null || !Object.isExtensible(present))) return;
  taken.add(present);
  let needsWrite = false;
  for (let i = form === Form.Map ? 1 : 0; form !== Form.Set && i < values.length; i += form === Form.Map ? 2 : 1) {
    const key = form === Form.Array ? i : keys[i];
    const value = values[i];
    const own =
      form === Form.Map
        ? (present as Map<unknown, unknown>).get(values[i - 1])
        : Object.getOwnPropertyDescriptor(present, key)?.value;
    adopt(value, own, isOwn, taken);
    needsWrite ||= !Object.is(sourceOf(value), own);
  }
  if (!needsWrite || !Object.isFrozen(present)) saved.source = present;
}
