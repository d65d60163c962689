import type { Graph, Node } from './graph.js';
import type { Instruction } from './instructions.js';
import { atan2, cos, exp, log, max, min, round, sin } from './maths.js';
import type { ValueType } from './types.js';

type Lowering = Instruction | ((graph: Graph, ...inputs: Node[]) => Node);

export interface Operator {
  /** How many operands it has, with the expression that it is called on. */
  readonly arity: number;
  /** What it does for each type of operand that it takes. Plain numbers alone take the first. */
  readonly on: Partial<Record<ValueType, Lowering>>;
  /** The type of the result, unless it is that of the operands. */
  readonly gives?: ValueType;
}

type Lowerings = Operator['on'];

const unary = (on: Lowerings, gives?: ValueType): Operator => ({ arity: 1, on, gives });
const binary = (on: Lowerings, gives?: ValueType): Operator => ({ arity: 2, on, gives });

const same: Lowering = (_, a) => a;
const oneOrZero: Lowering = (g, a) => g.op('bits.and', a, 1);
const integers = (op: Instruction): Lowerings => ({ i32: op, u32: op });
const wrapping = (name: 'add' | 'sub' | 'mul' | 'neg' | 'equal'): Lowerings => ({
  f32: `f32.${name}`,
  ...integers(`int.${name}`),
});
const signed = (name: 'div' | 'min' | 'max' | 'less' | 'lessEqual'): Lowerings => ({
  f32: `f32.${name}`,
  i32: `i32.${name}`,
  u32: `u32.${name}`,
});

function comparison(on: Lowerings, lower?: (g: Graph, op: Instruction, a: Node, b: Node) => Node): Operator {
  const lowered = Object.entries(on).map(([type, op]) => [
    type,
    lower ? (g: Graph, a: Node, b: Node): Node => lower(g, op as Instruction, a, b) : op,
  ]);
  return binary(Object.fromEntries(lowered), 'condition');
}

const swapped = (g: Graph, op: Instruction, a: Node, b: Node): Node => g.op(op, b, a);
const negated = (g: Graph, op: Instruction, a: Node, b: Node): Node => g.op('bits.not', g.op(op, a, b));
const EQUAL: Lowerings = { ...wrapping('equal'), entity: 'int.equal', condition: 'int.equal' };

/** The methods of an expression, but for `select` and `clamp`. */
export const OPERATORS = {
  add: binary(wrapping('add')),
  sub: binary(wrapping('sub')),
  mul: binary(wrapping('mul')),
  div: binary(signed('div')),
  min: binary({ ...signed('min'), f32: min }),
  max: binary({ ...signed('max'), f32: max }),
  neg: unary(wrapping('neg')),
  abs: unary({ f32: 'f32.abs', i32: 'i32.abs', u32: same }),
  sqrt: unary({ f32: 'f32.sqrt' }),
  floor: unary({ f32: 'f32.floor' }),
  ceil: unary({ f32: 'f32.ceil' }),
  round: unary({ f32: round }),
  sin: unary({ f32: sin }),
  cos: unary({ f32: cos }),
  exp: unary({ f32: exp }),
  log: unary({ f32: log }),
  atan2: binary({ f32: atan2 }),
  equal: comparison(EQUAL),
  notEqual: comparison(EQUAL, negated),
  lessThan: comparison(signed('less')),
  lessThanEqual: comparison(signed('lessEqual')),
  greaterThan: comparison(signed('less'), swapped),
  greaterThanEqual: comparison(signed('lessEqual'), swapped),
  and: binary({ condition: 'bits.and' }),
  or: binary({ condition: 'bits.or' }),
  not: unary({ condition: 'bits.not' }),
  bitAnd: binary(integers('bits.and')),
  bitOr: binary(integers('bits.or')),
  bitXor: binary(integers('bits.xor')),
  bitNot: unary(integers('bits.not')),
  shiftLeft: binary(integers('int.shiftLeft')),
  shiftRight: binary({ i32: 'i32.shiftRight', u32: 'u32.shiftRight' }),
  toF32: unary(
    { f32: same, i32: 'i32.toF32', u32: 'u32.toF32', condition: (g, a) => g.op('bits.and', a, g.float(1)) },
    'f32',
  ),
  toI32: unary({ i32: same, f32: 'f32.toI32', u32: same, condition: oneOrZero }, 'i32'),
  toU32: unary({ u32: same, f32: 'f32.toU32', i32: same, condition: oneOrZero }, 'u32'),
} satisfies Record<string, Operator>;

export type OperatorName = keyof typeof OPERATORS;
