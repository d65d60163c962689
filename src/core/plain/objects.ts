// Plain data is primitives, arrays, object literals, typed arrays, `Map` and `Set`. Anything else is an instance.

export const enum Form {
  Instance = -1,
  Object,
  Array,
  Map,
  Set,
  /** And up: the index in `TYPED_ARRAYS`, added to this. */
  Typed,
}

/** Saved data has indices of this list, so it only grows. */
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

export type Plain = Record<string | number, unknown>;

export function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}

/** It does not go by `instanceof`, which takes in subclasses and fails on data from an iframe or a test's sandbox. */
export function formOf(value: object): Form {
  const prototype = Object.getPrototypeOf(value);
  if (prototype === Object.prototype || prototype === null) return Form.Object;
  if (Array.isArray(prototype)) return Array.isArray(value) ? Form.Array : Form.Instance;
  const tag = (value as Uint8Array)[Symbol.toStringTag] as string | undefined;
  for (let i = 0; ArrayBuffer.isView(value) && i < TYPED_ARRAYS.length; i++) {
    if (tag === TYPED_ARRAYS[i].name) return Form.Typed + i;
  }
  if (!Object.hasOwn(prototype, Symbol.toStringTag))
    return Object.getPrototypeOf(prototype) ? Form.Instance : Form.Object;
  return tag === 'Map' ? Form.Map : tag === 'Set' ? Form.Set : Form.Instance;
}

/** The objects and functions that can be reached from a value through plain data, each once, the outermost first. */
export function objectsIn(value: unknown): Set<object> {
  const found = new Set<object>();
  const add = (item: unknown): unknown => Object(item) === item && found.add(item as object);
  add(value);
  for (const one of found) {
    if (Array.isArray(one) || one instanceof Map || one instanceof Set) {
      for (const entry of one.entries()) entry.forEach(add);
    } else if (!Object.getPrototypeOf(Object.getPrototypeOf(one) ?? Object.prototype)) {
      for (const { value, get } of Object.values(Object.getOwnPropertyDescriptors(one))) add(get ?? value);
    }
  }
  return found;
}

export function isPlain(value: unknown): boolean {
  for (const one of objectsIn(value)) if (formOf(one) === Form.Instance) return false;
  return true;
}

const makesData = /* @__PURE__ */ new WeakMap<() => unknown, boolean>();

/**
 * Whether the value of a `ref` is the game's data, and not something that its `create` can make again. Plain data with
 * instances in it, such as a list of items, is data if what `create` makes has none.
 */
export function isData(value: unknown, create: () => unknown): boolean {
  if (Object(value) !== value) return true;
  if (formOf(value as object) === Form.Instance) return false;
  if (makesData.get(create) === true || isPlain(value)) return true;
  if (!makesData.has(create)) makesData.set(create, isPlain(create()));
  return makesData.get(create) as boolean;
}

/** A copy with the same shape, cycles included. Instances are not copied, nor is what is frozen, being a constant. */
export function copyData<T>(value: T): T {
  if (!isObject(value)) return value;
  const copies = new Map<unknown, object>();
  const copyOf = (item: unknown): unknown => {
    if (!isObject(item) || Object.isFrozen(item) || formOf(item) === Form.Instance) return item;
    if (!copies.has(item)) copies.set(item, shallowCopy(item));
    return copies.get(item);
  };
  const outermost = copyOf(value);
  for (const [from, to] of copies) {
    if (to instanceof Map) for (const [key, item] of from as typeof to) to.set(copyOf(key), copyOf(item));
    else if (to instanceof Set) for (const item of from as typeof to) to.add(copyOf(item));
    else if (Array.isArray(to)) for (let i = 0; i < to.length; i++) to[i] &&= copyOf(to[i]);
    else if (!ArrayBuffer.isView(to)) for (const key in to) (to as Plain)[key] = copyOf((to as Plain)[key]);
  }
  return outermost as T;
}

/** A `Map` or a `Set` starts empty, since its keys may be copied too. */
function shallowCopy(value: object): object {
  const form = formOf(value);
  if (form === Form.Object)
    return Object.getPrototypeOf(value) ? { ...value } : Object.setPrototypeOf({ ...value }, null);
  if (form >= Form.Typed) return Uint8Array.prototype.slice.call(value);
  return form === Form.Array ? (value as unknown[]).slice() : form === Form.Map ? new Map() : new Set();
}
