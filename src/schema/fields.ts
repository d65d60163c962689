import type { Entity } from '../api/entity.js';
import type { Field } from '../api/fields.js';
import { Branded, requireFunction, requireInteger, throwBadArgument } from '../errors.js';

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

export function isVector(value: unknown, length: number): value is ArrayLike<number> {
  return typeof value === 'object' && (value as ArrayLike<number> | null)?.length === length;
}

/** What a `Field` is at run time. `length` is 0 unless it is a `vec`. */
export class FieldType extends Branded {
  constructor(
    readonly kind: Kind,
    readonly initial: unknown = 0,
    readonly length: number = 0,
    readonly create?: () => unknown,
  ) {
    super();
  }

  default(value: unknown): FieldType {
    const { kind, length, initial } = this;
    if (kind === Kind.Ref) throwBadArgument('The default of a ref', 'made by `ref(create)`', value);
    if (
      length > 0
        ? !isVector(value, length) || Array.from(value).some((item) => typeof item !== 'number')
        : typeof value !== typeof initial
    ) {
      throwBadArgument('This default', length > 0 ? `${length} numbers` : `a ${typeof initial}`, value);
    }
    return new FieldType(kind, length > 0 ? Array.from(value as number[]) : value, length);
  }
}

function field<F>(kind: Kind, initial?: unknown, length?: number, create?: () => unknown): F {
  return new FieldType(kind, initial, length, create) as F;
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

/** Any value. With no `create`, it must be given. There is no `default`, which would share one object. */
export function ref<T>(create?: () => T): Omit<Field<T, T[]>, 'default'> {
  if (create !== undefined) requireFunction('`create`', create);
  return field(Kind.Ref, 0, 0, create);
}

/** One column, `length` numbers per slot. In a draft it is a Float64Array to write into. */
export function vec<C>(of: Field<number, C>, length: number): Field<ArrayLike<number>, C, Float64Array> {
  if (!(of instanceof FieldType) || of.kind >= Kind.Bool || of.length > 0) {
    throwBadArgument('The element of a vec', 'a number type such as f32', of);
  }
  requireInteger('The length of a vec', length, 1, 65_536);
  return field(of.kind, new Array(length).fill(of.initial), length);
}
