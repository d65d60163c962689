import type { Node } from '../graph.js';
import type { Instruction } from '../operators.js';
import { type Code, int, Op, Simd, simd } from './encoder.js';

/** Takes the code that reads each input, which may be repeated at no cost. */
type Emit = (inputs: Code[], node: Node) => Code;

const lane = (vector: Code, index: number): Code => [vector, simd(Simd.ExtractLane), index];

/** For what SIMD lacks: a scalar operation on each of the four lanes. */
function laneByLane(a: Code, b: Code, operation: (a: Code, b: Code) => Code): Code {
  return [a, [0, 1, 2, 3].map((i) => [operation(lane(a, i), lane(b, i)), simd(Simd.ReplaceLane), i])];
}

/** A SIMD shift has one count for all lanes. */
function shift(vectorOpcode: number, scalarOpcode: Op): Emit {
  return ([a, b], { inputs: [, count] }) => {
    if (!count.uniform) return laneByLane(a, b, (x, y) => [x, y, scalarOpcode]);
    return [a, count.op === 'literal' ? int(count.value & 31) : lane(b, 0), simd(vectorOpcode)];
  };
}

/** Dividing by zero would trap, so those lanes divide by all ones and are then cleared. */
function divide(operation: (a: Code, b: Code) => Code): Emit {
  return ([a, b]) => {
    const isZero = [b, int(0), simd(Simd.Splat), simd(Simd.IntEqual)];
    return [laneByLane(a, [b, isZero, simd(Simd.Or)], operation), isZero, simd(Simd.AndNot)];
  };
}

/** A number is the SIMD opcode that does it all. */
const INSTRUCTIONS: Record<Instruction, number | Emit> = {
  'f32.add': Simd.FloatAdd,
  'f32.sub': 0xe5,
  'f32.mul': 0xe6,
  'f32.div': 0xe7,
  'f32.min': 0xe8,
  'f32.max': 0xe9,
  'f32.neg': 0xe1,
  'f32.abs': 0xe0,
  'f32.sqrt': 0xe3,
  'f32.floor': 0x68,
  'f32.equal': 0x41,
  'f32.less': 0x43,
  'f32.lessEqual': 0x45,
  'f32.toI32': 0xf8,
  'f32.toU32': 0xf9,
  'int.add': 0xae,
  'int.sub': 0xb1,
  'int.mul': 0xb5,
  'int.neg': 0xa1,
  'int.equal': Simd.IntEqual,
  'int.shiftLeft': shift(0xab, Op.ShiftLeft),
  'i32.abs': 0xa0,
  // In 64 bits, since the lowest i32 divided by -1 would trap.
  'i32.div': divide((a, b) => [a, Op.Extend64, b, Op.Extend64, Op.Div64, Op.Wrap64]),
  'i32.min': Simd.IntMin,
  'i32.max': 0xb8,
  'i32.less': 0x39,
  'i32.lessEqual': 0x3d,
  'i32.shiftRight': shift(0xac, Op.ShiftRight),
  'i32.toF32': 0xfa,
  'u32.div': divide((a, b) => [a, b, Op.DivUnsigned]),
  'u32.min': 0xb7,
  'u32.max': 0xb9,
  'u32.less': 0x3a,
  'u32.lessEqual': 0x3e,
  'u32.shiftRight': shift(0xad, Op.ShiftRightUnsigned),
  'u32.toF32': 0xfb,
  'bits.and': Simd.And,
  'bits.or': Simd.Or,
  'bits.xor': 0x51,
  'bits.not': 0x4d,
  'bits.select': Simd.Select,
  'bits.copy': ([a]) => a,
};

/** The code that leaves the four lanes of a computed node on the stack. */
export function compute(node: Node, inputs: Code[]): Code {
  const instruction = INSTRUCTIONS[node.op as Instruction];
  return typeof instruction === 'number' ? [inputs, simd(instruction)] : instruction(inputs, node);
}
