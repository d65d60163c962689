import type { Component } from '../../core/api/component.js';
import type { Columns, Schema, Values } from '../../core/api/fields.js';

export type NumberType = 'f32' | 'i32' | 'u32';
export type ValueType = NumberType | 'condition';
// biome-ignore lint/suspicious/noExplicitAny: a bare `Expr` must fit wherever a typed one does, and is checked at build time
type Unchecked = any;

declare const type: unique symbol;
declare const exactType: unique symbol;

/** An expression of any of these types. */
interface Of<T> {
  readonly [type]: T;
}
type Numeric = Of<NumberType>;
type Integer = Of<'i32' | 'u32'>;
type Condition = Expr<'condition'>;

/** A plain number takes the type of the expression that it meets. */
export type Operand<T extends ValueType = Unchecked> = Expr<T> | number;

/** One entity's value of type `T`. Integers wrap, and each f32 result is rounded to f32. */
export interface Expr<T extends ValueType = Unchecked> extends Of<T> {
  readonly [exactType]: (type: T) => T;

  add(this: Numeric, other: Operand<T>): Expr<T>;
  sub(this: Numeric, other: Operand<T>): Expr<T>;
  mul(this: Numeric, other: Operand<T>): Expr<T>;
  /** Integers round toward zero, and give 0 when divided by 0. */
  div(this: Numeric, other: Operand<T>): Expr<T>;
  min(this: Numeric, other: Operand<T>): Expr<T>;
  max(this: Numeric, other: Operand<T>): Expr<T>;
  /** `max(low).min(high)`. */
  clamp(this: Numeric, low: Operand<T>, high: Operand<T>): Expr<T>;
  abs(this: Numeric): Expr<T>;
  neg(this: Numeric): Expr<T>;
  sqrt(this: Of<'f32'>): Expr<'f32'>;
  floor(this: Of<'f32'>): Expr<'f32'>;

  equal(this: Numeric, other: Operand<T>): Condition;
  notEqual(this: Numeric, other: Operand<T>): Condition;
  lessThan(this: Numeric, other: Operand<T>): Condition;
  lessThanEqual(this: Numeric, other: Operand<T>): Condition;
  greaterThan(this: Numeric, other: Operand<T>): Condition;
  greaterThanEqual(this: Numeric, other: Operand<T>): Condition;

  and(this: Of<'condition'>, other: Condition): Condition;
  or(this: Of<'condition'>, other: Condition): Condition;
  not(this: Of<'condition'>): Condition;
  /** A choice between two plain numbers takes the type of the expression that it meets. */
  select<U extends ValueType = Unchecked>(this: Of<'condition'>, ifTrue: Operand<U>, ifFalse: Operand<U>): Expr<U>;

  bitAnd(this: Integer, other: Operand<T>): Expr<T>;
  bitOr(this: Integer, other: Operand<T>): Expr<T>;
  bitXor(this: Integer, other: Operand<T>): Expr<T>;
  bitNot(this: Integer): Expr<T>;
  /** The count is taken modulo 32. */
  shiftLeft(this: Integer, count: Operand<T>): Expr<T>;
  /** `>>` for i32 and `>>>` for u32. */
  shiftRight(this: Integer, count: Operand<T>): Expr<T>;

  /** A condition gives 1 or 0, here and in the other casts. */
  toF32(): Expr<'f32'>;
  /** An f32 rounds toward zero and saturates, and NaN gives 0. A u32 keeps its bits. */
  toI32(): Expr<'i32'>;
  /** An f32 rounds toward zero and saturates, and NaN gives 0. An i32 keeps its bits. */
  toU32(): Expr<'u32'>;
}

/** Like a variable: it holds what the field held when it was read from the row, or what was last assigned through it. */
export interface FieldExpr<T extends ValueType = Unchecked> extends Expr<T> {
  assign(value: Operand<T>): void;
  addAssign(value: Operand<T>): void;
  subAssign(value: Operand<T>): void;
  mulAssign(value: Operand<T>): void;
  divAssign(value: Operand<T>): void;
}

type ExprOf<T extends NumberType, Mutable> = [Mutable] extends [false] ? Expr<T> : FieldExpr<T>;

type ExprFor<Value, Column, Mutable> = unknown extends Column
  ? ExprOf<Unchecked, Mutable>
  : [Value, Column] extends [number, Float32Array]
    ? ExprOf<'f32', Mutable>
    : [Value, Column] extends [number, Int32Array]
      ? ExprOf<'i32', Mutable>
      : [Value, Column] extends [number, Uint32Array]
        ? ExprOf<'u32', Mutable>
        : never;

/** An expression per field. A field that is not f32, i32 or u32 cannot be used. */
export type Exprs<S extends Schema, Mutable extends boolean> = {
  readonly [K in keyof S]: ExprFor<Values<S>[K], Columns<S>[K], Mutable>;
};

/** One matching entity. */
export interface Row {
  <S extends Schema, Mutable extends boolean = boolean>(component: Component<S, Mutable>): Exprs<S, Mutable>;
  /** Collects the slots where this holds, such as expired bullets, into `flagged`. Several calls add up. */
  flag(condition: Condition): void;
}
