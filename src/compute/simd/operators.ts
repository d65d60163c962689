import type { ValueType } from './types.js';

/** `int` instructions serve both i32 and u32. `bits` instructions also serve conditions, which are all ones or zero. */
export type Instruction =
  | `${'f32' | 'int'}.${'add' | 'sub' | 'mul' | 'neg' | 'equal'}`
  | `${'f32' | 'i32' | 'u32'}.${'div' | 'min' | 'max' | 'less' | 'lessEqual'}`
  | `f32.${'abs' | 'sqrt' | 'floor' | 'toI32' | 'toU32'}`
  | `${'i32' | 'u32'}.${'shiftRight' | 'toF32'}`
  | 'i32.abs'
  | 'int.shiftLeft'
  | `bits.${'and' | 'or' | 'xor' | 'not' | 'select' | 'copy'}`;

export interface Operator {
  /** The instruction for each type of operand that it takes. Plain numbers alone take the first. */
  readonly on: Partial<Record<ValueType, Instruction>>;
  /** The type of the result, unless it is that of the operands. */
  readonly gives?: ValueType;
}

const less: Operator = { on: { f32: 'f32.less', i32: 'i32.less', u32: 'u32.less' }, gives: 'condition' };
const lessEqual: Operator = {
  on: { f32: 'f32.lessEqual', i32: 'i32.lessEqual', u32: 'u32.lessEqual' },
  gives: 'condition',
};
const equal: Operator = { on: { f32: 'f32.equal', i32: 'int.equal', u32: 'int.equal' }, gives: 'condition' };

/** By the name of the method. `Expression` swaps the operands of the `greater` pair, and negates `notEqual`. */
export const OPERATORS = {
  add: { on: { f32: 'f32.add', i32: 'int.add', u32: 'int.add' } },
  sub: { on: { f32: 'f32.sub', i32: 'int.sub', u32: 'int.sub' } },
  mul: { on: { f32: 'f32.mul', i32: 'int.mul', u32: 'int.mul' } },
  div: { on: { f32: 'f32.div', i32: 'i32.div', u32: 'u32.div' } },
  min: { on: { f32: 'f32.min', i32: 'i32.min', u32: 'u32.min' } },
  max: { on: { f32: 'f32.max', i32: 'i32.max', u32: 'u32.max' } },
  abs: { on: { f32: 'f32.abs', i32: 'i32.abs', u32: 'bits.copy' } },
  neg: { on: { f32: 'f32.neg', i32: 'int.neg', u32: 'int.neg' } },
  sqrt: { on: { f32: 'f32.sqrt' } },
  floor: { on: { f32: 'f32.floor' } },
  equal,
  notEqual: equal,
  lessThan: less,
  lessThanEqual: lessEqual,
  greaterThan: less,
  greaterThanEqual: lessEqual,
  and: { on: { condition: 'bits.and' } },
  or: { on: { condition: 'bits.or' } },
  not: { on: { condition: 'bits.not' } },
  bitAnd: { on: { i32: 'bits.and', u32: 'bits.and' } },
  bitOr: { on: { i32: 'bits.or', u32: 'bits.or' } },
  bitXor: { on: { i32: 'bits.xor', u32: 'bits.xor' } },
  bitNot: { on: { i32: 'bits.not', u32: 'bits.not' } },
  shiftLeft: { on: { i32: 'int.shiftLeft', u32: 'int.shiftLeft' } },
  shiftRight: { on: { i32: 'i32.shiftRight', u32: 'u32.shiftRight' } },
  toF32: { on: { f32: 'bits.copy', i32: 'i32.toF32', u32: 'u32.toF32' }, gives: 'f32' },
  toI32: { on: { f32: 'f32.toI32', i32: 'bits.copy', u32: 'bits.copy' }, gives: 'i32' },
  toU32: { on: { f32: 'f32.toU32', i32: 'bits.copy', u32: 'bits.copy' }, gives: 'u32' },
} satisfies Record<string, Operator>;

export type OperatorName = keyof typeof OPERATORS;
