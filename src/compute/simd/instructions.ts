import { Op } from '../common/wasm/encoder.js';
import { F32, I32, U32 } from './js/registers.js';
import { divideSigned, divideUnsigned, type Emit, shift } from './wasm/lane-by-lane.js';

/** Takes the number of rows, and where in the register file its result and its inputs start. */
export type Loop = (n: number, out: number, a: number, b: number, c: number) => void;

/** `simd` is the opcode that does it all, or what emits the code. */
const define = (simd: number | Emit, loop: Loop): { simd: number | Emit; loop: Loop } => ({ simd, loop });

const mask = (holds: boolean): number => 0 - +holds;

/**
 * All the arithmetic that a back end has to know: every operator is made of these. `int` instructions serve both i32 and
 * u32, and `bits` ones serve any type. A condition is all ones or zero.
 *
 * In a loop, storing to `out` does the rounding and the wrapping: a double has more than twice the precision of an f32,
 * so rounding twice gives the same as rounding once. The loops are written out because a shared one would call its
 * operator, and so box every double.
 */
export const INSTRUCTIONS = {
  'f32.add': define(0xe4, (n, out, a, b) => {
    for (let k = 0; k < n; k++) F32[out + k] = F32[a + k] + F32[b + k];
  }),
  'f32.sub': define(0xe5, (n, out, a, b) => {
    for (let k = 0; k < n; k++) F32[out + k] = F32[a + k] - F32[b + k];
  }),
  'f32.mul': define(0xe6, (n, out, a, b) => {
    for (let k = 0; k < n; k++) F32[out + k] = F32[a + k] * F32[b + k];
  }),
  'f32.div': define(0xe7, (n, out, a, b) => {
    for (let k = 0; k < n; k++) F32[out + k] = F32[a + k] / F32[b + k];
  }),
  'f32.min': define(0xe8, (n, out, a, b) => {
    for (let k = 0; k < n; k++) F32[out + k] = Math.min(F32[a + k], F32[b + k]);
  }),
  'f32.max': define(0xe9, (n, out, a, b) => {
    for (let k = 0; k < n; k++) F32[out + k] = Math.max(F32[a + k], F32[b + k]);
  }),
  // These two keep `a` unless `b` is beyond it, so a NaN in `b` is passed over. They are far quicker than min and max.
  'f32.lesser': define(0xea, (n, out, a, b) => {
    for (let k = 0; k < n; k++) I32[out + k] = I32[(F32[b + k] < F32[a + k] ? b : a) + k];
  }),
  'f32.greater': define(0xeb, (n, out, a, b) => {
    for (let k = 0; k < n; k++) I32[out + k] = I32[(F32[a + k] < F32[b + k] ? b : a) + k];
  }),
  'f32.neg': define(0xe1, (n, out, a) => {
    for (let k = 0; k < n; k++) F32[out + k] = -F32[a + k];
  }),
  'f32.abs': define(0xe0, (n, out, a) => {
    for (let k = 0; k < n; k++) F32[out + k] = Math.abs(F32[a + k]);
  }),
  'f32.sqrt': define(0xe3, (n, out, a) => {
    for (let k = 0; k < n; k++) F32[out + k] = Math.sqrt(F32[a + k]);
  }),
  'f32.floor': define(0x68, (n, out, a) => {
    for (let k = 0; k < n; k++) F32[out + k] = Math.floor(F32[a + k]);
  }),
  'f32.ceil': define(0x67, (n, out, a) => {
    for (let k = 0; k < n; k++) F32[out + k] = Math.ceil(F32[a + k]);
  }),
  'f32.equal': define(0x41, (n, out, a, b) => {
    for (let k = 0; k < n; k++) I32[out + k] = mask(F32[a + k] === F32[b + k]);
  }),
  'f32.less': define(0x43, (n, out, a, b) => {
    for (let k = 0; k < n; k++) I32[out + k] = mask(F32[a + k] < F32[b + k]);
  }),
  'f32.lessEqual': define(0x45, (n, out, a, b) => {
    for (let k = 0; k < n; k++) I32[out + k] = mask(F32[a + k] <= F32[b + k]);
  }),
  'f32.toI32': define(0xf8, (n, out, a) => {
    for (let k = 0; k < n; k++) I32[out + k] = Math.min(Math.max(F32[a + k], -0x8000_0000), 0x7fff_ffff);
  }),
  'f32.toU32': define(0xf9, (n, out, a) => {
    for (let k = 0; k < n; k++) U32[out + k] = Math.min(Math.max(F32[a + k], 0), 0xffff_ffff);
  }),
  'int.add': define(0xae, (n, out, a, b) => {
    for (let k = 0; k < n; k++) I32[out + k] = I32[a + k] + I32[b + k];
  }),
  'int.sub': define(0xb1, (n, out, a, b) => {
    for (let k = 0; k < n; k++) I32[out + k] = I32[a + k] - I32[b + k];
  }),
  'int.mul': define(0xb5, (n, out, a, b) => {
    for (let k = 0; k < n; k++) I32[out + k] = Math.imul(I32[a + k], I32[b + k]);
  }),
  'int.neg': define(0xa1, (n, out, a) => {
    for (let k = 0; k < n; k++) I32[out + k] = 0 - I32[a + k];
  }),
  'int.equal': define(0x37, (n, out, a, b) => {
    for (let k = 0; k < n; k++) I32[out + k] = mask(I32[a + k] === I32[b + k]);
  }),
  'int.shiftLeft': define(shift(0xab, Op.ShiftLeft), (n, out, a, b) => {
    for (let k = 0; k < n; k++) I32[out + k] = I32[a + k] << I32[b + k];
  }),
  'i32.abs': define(0xa0, (n, out, a) => {
    for (let k = 0; k < n; k++) I32[out + k] = Math.abs(I32[a + k]);
  }),
  'i32.div': define(divideSigned, (n, out, a, b) => {
    for (let k = 0; k < n; k++) I32[out + k] = I32[a + k] / I32[b + k];
  }),
  'i32.min': define(0xb6, (n, out, a, b) => {
    for (let k = 0; k < n; k++) I32[out + k] = Math.min(I32[a + k], I32[b + k]);
  }),
  'i32.max': define(0xb8, (n, out, a, b) => {
    for (let k = 0; k < n; k++) I32[out + k] = Math.max(I32[a + k], I32[b + k]);
  }),
  'i32.less': define(0x39, (n, out, a, b) => {
    for (let k = 0; k < n; k++) I32[out + k] = mask(I32[a + k] < I32[b + k]);
  }),
  'i32.lessEqual': define(0x3d, (n, out, a, b) => {
    for (let k = 0; k < n; k++) I32[out + k] = mask(I32[a + k] <= I32[b + k]);
  }),
  'i32.shiftRight': define(shift(0xac, Op.ShiftRight), (n, out, a, b) => {
    for (let k = 0; k < n; k++) I32[out + k] = I32[a + k] >> I32[b + k];
  }),
  'i32.toF32': define(0xfa, (n, out, a) => {
    for (let k = 0; k < n; k++) F32[out + k] = I32[a + k];
  }),
  'u32.div': define(divideUnsigned, (n, out, a, b) => {
    for (let k = 0; k < n; k++) U32[out + k] = U32[a + k] / U32[b + k];
  }),
  'u32.min': define(0xb7, (n, out, a, b) => {
    for (let k = 0; k < n; k++) U32[out + k] = Math.min(U32[a + k], U32[b + k]);
  }),
  'u32.max': define(0xb9, (n, out, a, b) => {
    for (let k = 0; k < n; k++) U32[out + k] = Math.max(U32[a + k], U32[b + k]);
  }),
  'u32.less': define(0x3a, (n, out, a, b) => {
    for (let k = 0; k < n; k++) I32[out + k] = mask(U32[a + k] < U32[b + k]);
  }),
  'u32.lessEqual': define(0x3e, (n, out, a, b) => {
    for (let k = 0; k < n; k++) I32[out + k] = mask(U32[a + k] <= U32[b + k]);
  }),
  'u32.shiftRight': define(shift(0xad, Op.ShiftRightUnsigned), (n, out, a, b) => {
    for (let k = 0; k < n; k++) I32[out + k] = I32[a + k] >>> I32[b + k];
  }),
  'u32.toF32': define(0xfb, (n, out, a) => {
    for (let k = 0; k < n; k++) F32[out + k] = U32[a + k];
  }),
  'bits.and': define(0x4e, (n, out, a, b) => {
    for (let k = 0; k < n; k++) I32[out + k] = I32[a + k] & I32[b + k];
  }),
  'bits.andNot': define(0x4f, (n, out, a, b) => {
    for (let k = 0; k < n; k++) I32[out + k] = I32[a + k] & ~I32[b + k];
  }),
  'bits.or': define(0x50, (n, out, a, b) => {
    for (let k = 0; k < n; k++) I32[out + k] = I32[a + k] | I32[b + k];
  }),
  'bits.xor': define(0x51, (n, out, a, b) => {
    for (let k = 0; k < n; k++) I32[out + k] = I32[a + k] ^ I32[b + k];
  }),
  'bits.not': define(0x4d, (n, out, a) => {
    for (let k = 0; k < n; k++) I32[out + k] = ~I32[a + k];
  }),
  'bits.select': define(0x52, (n, out, a, b, c) => {
    for (let k = 0; k < n; k++) I32[out + k] = (I32[a + k] & I32[c + k]) | (I32[b + k] & ~I32[c + k]);
  }),
};

export type Instruction = keyof typeof INSTRUCTIONS;
