import type { Entity } from '../api/entity.js';
import type { Field } from '../api/fields.js';
import { allocate, Branded, requireInteger, show, throwBadArgument } from '../errors.js';

/** Kinds before `Bool` are plain numbers. Kinds before `Str` live in typed arrays. */
export const enum Kind {
  F32,
  F64,
  I8,
  U8,
  I16,
  U16,
  I32,
  U32,
  Bool,
  Entity,
  Str,
  Ref,
}

/** Indexed by `Kind`. */
const BYTES = [4, 8, 1, 1, 2, 2, 4, 4, 1, 4, 0, 0];

export function isVector(value: unknown, length: number): value is ArrayLike<number> {
  return typeof value === 'object' && (value as ArrayLike<number> | null)?.length === length;
}

/** What a `Field` is at run time. `length` is 0 unless it is a `vec`. */
export class FieldType extends Branded {
  /** The values that it may hold, if it is from `oneOf`. */
  declare readonly choices?: readonly unknown[];
  /** Whether it is `f32`, `f64`, an integer type or a `vec` of one. */
  readonly isNumber: boolean;
  readonly isFloat: boolean;
  readonly isBool: boolean;
  readonly isEntity: boolean;
  /** Whether its column is a plain array, as those of `str` and `ref` are. */
  readonly isObject: boolean;
  readonly isString: boolean;
  readonly isRef: boolean;
  /** How many cells of its column make a row. */
  readonly stride: number;
  /** The size of a cell, or 0 for an object. */
  readonly bytes: number;

  constructor(
    readonly kind: Kind,
    readonly initial: unknown = 0,
    readonly length: number = 0,
    readonly create?: () => unknown,
  ) {
    super();
    this.isNumber = kind < Kind.Bool;
    this.isFloat = kind <= Kind.F64;
    this.isBool = kind === Kind.Bool;
    this.isEntity = kind === Kind.Entity;
    this.isObject = kind >= Kind.Str;
    this.isString = kind === Kind.Str;
    this.isRef = kind === Kind.Ref;
    this.stride = length || 1;
    this.bytes = BYTES[kind];
  }

  default(value: unknown): FieldType {
    if (typeof value !== typeof this.initial) throwBadArgument('This default', `a ${typeof this.initial}`, value);
    return new FieldType(this.kind, value);
  }

  /** Only a `ref` has this. It refuses an omitted value, unless there is a `create`. */
  requireGiven?(owner: string, field: string, value: unknown): void;
  /** Only a `vec` has this: a copy of one row of its column. */
  copyOfRow?(column: Float64Array, slot: number): Float64Array;
}

function field<F>(kind: Kind, initial?: unknown): F {
  return new FieldType(kind, initial) as F;
}

export const f32: Field<number, Float32Array> = /* @__PURE__ */ field(Kind.F32);
export const f64: Field<number, Float64Array> = /* @__PURE__ */ field(Kind.F64);
export const i8: Field<number, Int8Array> = /* @__PURE__ */ field(Kind.I8);
export const u8: Field<number, Uint8Array> = /* @__PURE__ */ field(Kind.U8);
export const i16: Field<number, Int16Array> = /* @__PURE__ */ field(Kind.I16);
export const u16: Field<number, Uint16Array> = /* @__PURE__ */ field(Kind.U16);
export const i32: Field<number, Int32Array> = /* @__PURE__ */ field(Kind.I32);
export const u32: Field<number, Uint32Array> = /* @__PURE__ */ field(Kind.U32);
export const bool: Field<boolean, Uint8Array> = /* @__PURE__ */ field(Kind.Bool, false);
export const entityRef: Field<Entity, { [slot: number]: Entity }> = /* @__PURE__ */ field(Kind.Entity);
/** `str` and `ref` columns are plain arrays on the owning thread. */
export const str: Field<string, string[]> = /* @__PURE__ */ field(Kind.Str, '');

/** A field that `oneOf` has narrowed. */
class ChoiceType extends FieldType {
  constructor(
    kind: Kind,
    initial: unknown,
    override readonly choices: readonly unknown[],
  ) {
    super(kind, initial);
  }

  override default(value: unknown): FieldType {
    if (!this.choices.includes(value)) throwBadArgument('This default', listChoices(this.choices), value);
    return new ChoiceType(this.kind, value, this.choices);
  }
}

export function listChoices(choices: readonly unknown[]): string {
  return `one of ${choices.slice(0, 20).map(show).join(', ')}${choices.length > 20 ? ', …' : ''}`;
}

/** Indexed by `Kind`, from `I8` on: the least and the most that an integer type holds. */
const RANGES = [
  [-0x80, 0x7f],
  [0, 0xff],
  [-0x8000, 0x7fff],
  [0, 0xffff],
  [-0x80000000, 0x7fffffff],
  [0, 0xffffffff],
];

/** Null unless the kind is an integer type. */
export function rangeOf(kind: Kind): readonly number[] | null {
  return RANGES[kind - Kind.I8] ?? null;
}

function holdsExactly(kind: Kind, value: unknown): boolean {
  if (typeof value !== 'number') return kind === Kind.Str && typeof value === 'string';
  const range = rangeOf(kind);
  if (range !== null) return Number.isInteger(value) && value >= range[0] && value <= range[1];
  return kind !== Kind.Str && value === (kind === Kind.F32 ? Math.fround(value) : value);
}

/** The values of an enum. TypeScript also maps each number of one back to its name, and those entries are left out. */
function membersOf(given: Record<string, unknown>): unknown[] {
  const isReverse = (key: string, name: unknown): boolean =>
    typeof name === 'string' && typeof given[name] === 'number' && String(given[name]) === key;
  return Object.entries(given).flatMap(([key, value]) => (isReverse(key, value) ? [] : [value]));
}

/** A `str` field narrowed to a list of strings, or to an enum. The first is its default. */
export function oneOf<const V extends string>(
  of: Field<string, string[]>,
  choices: readonly V[] | { readonly [name: string]: V },
): Field<V, V[]>;
/** A number field narrowed to a list of numbers. The first is its default. */
export function oneOf<C, const V extends number>(of: Field<number, C>, choices: readonly V[]): Field<V, C>;
/** A number field narrowed to an enum. Its first member is the default. */
export function oneOf<C, const E extends Record<keyof E, number>>(
  of: Field<number, C>,
  choices: E,
): Field<E[keyof E], C>;
export function oneOf(of: unknown, given: unknown): unknown {
  if (!(of instanceof FieldType) || !(of.isNumber || of.isString) || of.length > 0) {
    throwBadArgument('The type of `oneOf`', '`str` or a number type such as u8', of);
  }
  const isObject = typeof given === 'object' && given !== null;
  const choices = Array.isArray(given)
    ? Array.from(given)
    : isObject
      ? membersOf(given as Record<string, unknown>)
      : [];
  if (choices.length === 0) throwBadArgument('The choices of `oneOf`', 'an array or an enum, with at least one', given);
  for (const choice of choices) {
    if (!holdsExactly(of.kind, choice))
      throwBadArgument('A choice', "a value that the field's type holds exactly", choice);
  }
  return new ChoiceType(of.kind, choices[0], choices);
}

class VecType extends FieldType {
  override default(value: unknown): FieldType {
    const { kind, length } = this;
    if (!isVector(value, length) || Array.from(value).some((item) => typeof item !== 'number'))
      throwBadArgument('This default', `${length} numbers`, value);
    return new VecType(kind, Array.from(value), length);
  }

  override copyOfRow(column: Float64Array, slot: number): Float64Array {
    const { length } = this;
    const row = allocate(column.constructor as Float64ArrayConstructor, length);
    row.set(column.subarray(slot * length, (slot + 1) * length));
    return row;
  }
}

/** One column, `length` numbers per slot. In a draft it is a Float64Array to write into. */
export function vec<C>(of: Field<number, C>, length: number): Field<ArrayLike<number>, C, Float64Array> {
  if (!(of instanceof FieldType) || !of.isNumber || of.length > 0) {
    throwBadArgument('The element of a vec', 'a number type such as f32', of);
  }
  requireInteger('The length of a vec', length, 1, 65_536);
  return new VecType(of.kind, new Array(length).fill(of.initial), length) as never;
}

/** The shortest decimal that is stored as this f32: 0.1, not 0.10000000149011612. */
export function shortestF32(value: number): number {
  for (let digits = 1; digits < 10; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Object.is(Math.fround(rounded), value)) return rounded;
  }
  return value;
}
