import type { Backlink, Component, Link } from '../../core/api/component.js';
import type { Entity } from '../../core/api/entity.js';
import type { Columns, Schema, Values } from '../../core/api/fields.js';
import type { Grid } from '../common/live-grid.js';

export type NumberType = 'f32' | 'i32' | 'u32';
export type ValueType = NumberType | 'condition' | 'entity';
// biome-ignore lint/suspicious/noExplicitAny: a bare `Expr` must fit wherever a typed one does, and is checked at build time
type Unchecked = any;

declare const type: unique symbol;
declare const exactType: unique symbol;
declare const total: unique symbol;
declare const inWorld: unique symbol;

/** An expression of any of these types. */
interface Of<T> {
  readonly [type]: T;
}
type Numeric = Of<NumberType>;
type Integer = Of<'i32' | 'u32'>;
type Condition = Expr<'condition'>;

/** A plain number takes the type of the expression that it meets. */
export type Operand<T extends ValueType = Unchecked> = Expr<T> | Plain<T>;
type Plain<T> = T extends 'entity' ? Entity : number;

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
  ceil(this: Of<'f32'>): Expr<'f32'>;
  /** As `Math.round`: a half goes up. */
  round(this: Of<'f32'>): Expr<'f32'>;
  sin(this: Of<'f32'>): Expr<'f32'>;
  cos(this: Of<'f32'>): Expr<'f32'>;
  exp(this: Of<'f32'>): Expr<'f32'>;
  log(this: Of<'f32'>): Expr<'f32'>;
  /** `y.atan2(x)` */
  atan2(this: Of<'f32'>, x: Operand<'f32'>): Expr<'f32'>;

  equal(other: Operand<T>): Condition;
  notEqual(other: Operand<T>): Condition;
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
  toF32(this: Of<NumberType | 'condition'>): Expr<'f32'>;
  /** An f32 rounds toward zero and saturates, and NaN gives 0. A u32 keeps its bits. */
  toI32(this: Of<NumberType | 'condition'>): Expr<'i32'>;
  /** An f32 rounds toward zero and saturates, and NaN gives 0. An i32 keeps its bits. */
  toU32(this: Of<NumberType | 'condition'>): Expr<'u32'>;
}

/** A field of the row. However long it is kept, it stands for what the field holds at the point where it is used. */
export interface FieldExpr<T extends ValueType = Unchecked> extends Expr<T> {
  assign(value: Operand<T> | (T extends 'condition' ? boolean : never)): void;
  addAssign(this: Numeric, value: Operand<T>): void;
  subAssign(this: Numeric, value: Operand<T>): void;
  mulAssign(this: Numeric, value: Operand<T>): void;
  divAssign(this: Numeric, value: Operand<T>): void;
  /** What it holds at this point, whatever is assigned to it later. */
  copy(): Expr<T>;
}

type ExprOf<T extends ValueType, Mutable> = [Mutable] extends [false] ? Expr<T> : FieldExpr<T>;

/** The typed arrays that a kernel can use. */
export type KernelView = Float32Array | Uint32Array | Int32Array | Int16Array | Uint16Array | Int8Array | Uint8Array;

type ElementOf<View> = View extends Float32Array ? 'f32' : View extends Uint32Array ? 'u32' : 'i32';

/** What the compiler prints where such a field is used. */
interface Unusable<Remedy extends string> {
  readonly [type]: Remedy;
}

type ExprFor<Value, Column, Mutable> = unknown extends Column
  ? ExprOf<Unchecked, Mutable>
  : [Column] extends [KernelView]
    ? [Value] extends [boolean]
      ? ExprOf<'condition', Mutable>
      : [Value] extends [number]
        ? ExprOf<ElementOf<Column>, Mutable>
        : readonly ExprOf<ElementOf<Column>, Mutable>[]
    : [Column] extends [Float64Array]
      ? Unusable<'a kernel has no f64: make the field f32'>
      : [Column] extends [unknown[]]
        ? Unusable<'a kernel has no str or ref: keep a number that stands for it in another field'>
        : ExprOf<'entity', Mutable>;

/** An expression per field, and an array of them for a `vec`. */
export type Exprs<S extends Schema, Mutable extends boolean> = {
  readonly [K in keyof S]: ExprFor<Values<S>[K], Columns<S>[K], Mutable>;
};

/** From `kernelArray`. */
export type KernelArray<View extends KernelView = KernelView> = View & { readonly [inWorld]: true };

/** From `sum`, `count`, `min`, `max` or `argMin`. */
export interface Total<T extends ValueType = ValueType> {
  readonly [total]: T;
}

type Totals = Total | readonly [] | readonly Total[] | { readonly [name: string]: Total };

type ExprsOf<T> =
  T extends Total<infer Type> ? Expr<Type> : { [K in keyof T]: T[K] extends Total<infer Type> ? Expr<Type> : never };

type TotalsIn<T> = { [K in keyof T]: T[K] extends Total ? K : never }[keyof T] & keyof T;

export type Results<T> = {
  readonly [K in TotalsIn<T>]: T[K] extends Total<'entity'> ? Entity : number;
};

/** Another entity, as it was before the run. If it is dead or lacks a component, the fields have their defaults. */
export interface Other {
  <S extends Schema>(component: Component<S>): Exprs<S, false>;
  has(component: Component): Condition;
  /** `NO_ENTITY` if it is dead. */
  readonly entity: Expr<'entity'>;
}

export interface Neighbour extends Other {
  /** Its position less this entity's. */
  readonly offset: readonly Expr<'f32'>[];
  readonly distanceSquared: Expr<'f32'>;
}

/** One matching entity. */
export interface Row {
  <S extends Schema, Mutable extends boolean = boolean>(component: Component<S, Mutable>): Exprs<S, Mutable>;
  readonly entity: Expr<'entity'>;
  /** Collects the slots where this holds, such as expired bullets, into `flagged`. Several calls add up. */
  flag(condition: Condition): void;
  /** The writes, flags, packs and totals in `then` happen only where the condition holds. */
  when(condition: Condition, then: () => void): void;
  /** In [0, 1), from the entity, the seed and which call this is. */
  random(seed: Operand<'u32'>): Expr<'f32'>;
  /** The target of a link, or the entity in a field. */
  via(link: Link | Expr<'entity'>): Other;
  /** Totals over the grid's other entities within the radius of this one, which must have the grid's component. */
  near<T extends Totals>(grid: Grid, radius: Operand<'f32'>, visit: (other: Neighbour) => T): ExprsOf<T>;
  /** Totals over the entities that link to this one. */
  related<T extends Totals>(backlink: Backlink, visit: (source: Other) => T): ExprsOf<T>;
  /** An element of the array, or 0 if the index is out of range. */
  lookUp<View extends KernelView>(array: KernelArray<View>, index: Operand<'i32'>): Expr<ElementOf<View>>;
  /** Writes these values for each row, in slot order and with no gaps. */
  pack<View extends KernelView>(array: KernelArray<View>, values: readonly Packed<View>[]): void;
}

type Packed<View> = Operand<ElementOf<View>> | (View extends Int32Array | Uint32Array ? Expr<'entity'> : never);
