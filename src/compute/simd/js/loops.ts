import type { Instruction } from '../operators.js';
import { F32, I32, U32 } from './registers.js';

/** Takes the number of rows, and where in the register file its result and its inputs start. */
export type Loop = (n: number, out: number, a: number, b: number, c: number) => void;

const mask = (holds: boolean): number => 0 - +holds;

/**
 * Each instruction over `n` rows. Storing to `out` does the rounding and the wrapping: a double has more than twice the
 * precision of an f32, so rounding twice gives the same as rounding once.
 *
 * The loops are written out because a shared one would call its operator, and so box every double.
 */
export const LOOPS: Record<Instruction, Loop> = {
  'f32.add'(n, out, a, b) {
    for (let k = 0; k < n; k++) F32[out + k] = F32[a + k] + F32[b + k];
  },
  'f32.sub'(n, out, a, b) {
    for (let k = 0; k < n; k++) F32[out + k] = F32[a + k] - F32[b + k];
  },
  'f32.mul'(n, out, a, b) {
    for (let k = 0; k < n; k++) F32[out + k] = F32[a + k] * F32[b + k];
  },
  'f32.div'(n, out, a, b) {
    for (let k = 0; k < n; k++) F32[out + k] = F32[a + k] / F32[b + k];
  },
  'f32.min'(n, out, a, b) {
    for (let k = 0; k < n; k++) F32[out + k] = Math.min(F32[a + k], F32[b + k]);
  },
  'f32.max'(n, out, a, b) {
    for (let k = 0; k < n; k++) F32[out + k] = Math.max(F32[a + k], F32[b + k]);
  },
  'f32.neg'(n, out, a) {
    for (let k = 0; k < n; k++) F32[out + k] = -F32[a + k];
  },
  'f32.abs'(n, out, a) {
    for (let k = 0; k < n; k++) F32[out + k] = Math.abs(F32[a + k]);
  },
  'f32.sqrt'(n, out, a) {
    for (let k = 0; k < n; k++) F32[out + k] = Math.sqrt(F32[a + k]);
  },
  'f32.floor'(n, out, a) {
    for (let k = 0; k < n; k++) F32[out + k] = Math.floor(F32[a + k]);
  },
  'f32.equal'(n, out, a, b) {
    for (let k = 0; k < n; k++) I32[out + k] = mask(F32[a + k] === F32[b + k]);
  },
  'f32.less'(n, out, a, b) {
    for (let k = 0; k < n; k++) I32[out + k] = mask(F32[a + k] < F32[b + k]);
  },
  'f32.lessEqual'(n, out, a, b) {
    for (let k = 0; k < n; k++) I32[out + k] = mask(F32[a + k] <= F32[b + k]);
  },
  'f32.toI32'(n, out, a) {
    for (let k = 0; k < n; k++) I32[out + k] = Math.min(Math.max(F32[a + k], -0x8000_0000), 0x7fff_ffff);
  },
  'f32.toU32'(n, out, a) {
    for (let k = 0; k < n; k++) U32[out + k] = Math.min(Math.max(F32[a + k], 0), 0xffff_ffff);
  },
  'int.add'(n, out, a, b) {
    for (let k = 0; k < n; k++) I32[out + k] = I32[a + k] + I32[b + k];
  },
  'int.sub'(n, out, a, b) {
    for (let k = 0; k < n; k++) I32[out + k] = I32[a + k] - I32[b + k];
  },
  'int.mul'(n, out, a, b) {
    for (let k = 0; k < n; k++) I32[out + k] = Math.imul(I32[a + k], I32[b + k]);
  },
  'int.neg'(n, out, a) {
    for (let k = 0; k < n; k++) I32[out + k] = 0 - I32[a + k];
  },
  'int.equal'(n, out, a, b) {
    for (let k = 0; k < n; k++) I32[out + k] = mask(I32[a + k] === I32[b + k]);
  },
  'int.shiftLeft'(n, out, a, b) {
    for (let k = 0; k < n; k++) I32[out + k] = I32[a + k] << I32[b + k];
  },
  'i32.abs'(n, out, a) {
    for (let k = 0; k < n; k++) I32[out + k] = Math.abs(I32[a + k]);
  },
  'i32.div'(n, out, a, b) {
    for (let k = 0; k < n; k++) I32[out + k] = I32[a + k] / I32[b + k];
  },
  'i32.min'(n, out, a, b) {
    for (let k = 0; k < n; k++) I32[out + k] = Math.min(I32[a + k], I32[b + k]);
  },
  'i32.max'(n, out, a, b) {
    for (let k = 0; k < n; k++) I32[out + k] = Math.max(I32[a + k], I32[b + k]);
  },
  'i32.less'(n, out, a, b) {
    for (let k = 0; k < n; k++) I32[out + k] = mask(I32[a + k] < I32[b + k]);
  },
  'i32.lessEqual'(n, out, a, b) {
    for (let k = 0; k < n; k++) I32[out + k] = mask(I32[a + k] <= I32[b + k]);
  },
  'i32.shiftRight'(n, out, a, b) {
    for (let k = 0; k < n; k++) I32[out + k] = I32[a + k] >> I32[b + k];
  },
  'i32.toF32'(n, out, a) {
    for (let k = 0; k < n; k++) F32[out + k] = I32[a + k];
  },
  'u32.div'(n, out, a, b) {
    for (let k = 0; k < n; k++) U32[out + k] = U32[a + k] / U32[b + k];
  },
  'u32.min'(n, out, a, b) {
    for (let k = 0; k < n; k++) U32[out + k] = Math.min(U32[a + k], U32[b + k]);
  },
  'u32.max'(n, out, a, b) {
    for (let k = 0; k < n; k++) U32[out + k] = Math.max(U32[a + k], U32[b + k]);
  },
  'u32.less'(n, out, a, b) {
    for (let k = 0; k < n; k++) I32[out + k] = mask(U32[a + k] < U32[b + k]);
  },
  'u32.lessEqual'(n, out, a, b) {
    for (let k = 0; k < n; k++) I32[out + k] = mask(U32[a + k] <= U32[b + k]);
  },
  'u32.shiftRight'(n, out, a, b) {
    for (let k = 0; k < n; k++) I32[out + k] = I32[a + k] >>> I32[b + k];
  },
  'u32.toF32'(n, out, a) {
    for (let k = 0; k < n; k++) F32[out + k] = U32[a + k];
  },
  'bits.and'(n, out, a, b) {
    for (let k = 0; k < n; k++) I32[out + k] = I32[a + k] & I32[b + k];
  },
  'bits.or'(n, out, a, b) {
    for (let k = 0; k < n; k++) I32[out + k] = I32[a + k] | I32[b + k];
  },
  'bits.xor'(n, out, a, b) {
    for (let k = 0; k < n; k++) I32[out + k] = I32[a + k] ^ I32[b + k];
  },
  'bits.not'(n, out, a) {
    for (let k = 0; k < n; k++) I32[out + k] = ~I32[a + k];
  },
  'bits.select'(n, out, a, b, c) {
    for (let k = 0; k < n; k++) I32[out + k] = (I32[a + k] & I32[c + k]) | (I32[b + k] & ~I32[c + k]);
  },
  'bits.copy'(n, out, a) {
    for (let k = 0; k < n; k++) I32[out + k] = I32[a + k];
  },
};
