import type { Instruction } from '../operators.js';
import type { Cells } from '../program.js';

export type Loop = (n: number, out: Cells, a: Cells, b: Cells, c: Cells) => void;

const mask = (holds: boolean): number => 0 - +holds;

/**
 * Each instruction over `n` rows. Storing to `out` does the rounding and the wrapping: a double has more than twice the
 * precision of an f32, so rounding twice gives the same as rounding once.
 *
 * The loops are written out because a shared one would call its operator, and so box every double.
 */
export const LOOPS: Record<Instruction, Loop> = {
  'f32.add'(n, { f32: out }, { f32: a }, { f32: b }) {
    for (let k = 0; k < n; k++) out[k] = a[k] + b[k];
  },
  'f32.sub'(n, { f32: out }, { f32: a }, { f32: b }) {
    for (let k = 0; k < n; k++) out[k] = a[k] - b[k];
  },
  'f32.mul'(n, { f32: out }, { f32: a }, { f32: b }) {
    for (let k = 0; k < n; k++) out[k] = a[k] * b[k];
  },
  'f32.div'(n, { f32: out }, { f32: a }, { f32: b }) {
    for (let k = 0; k < n; k++) out[k] = a[k] / b[k];
  },
  'f32.min'(n, { f32: out }, { f32: a }, { f32: b }) {
    for (let k = 0; k < n; k++) out[k] = Math.min(a[k], b[k]);
  },
  'f32.max'(n, { f32: out }, { f32: a }, { f32: b }) {
    for (let k = 0; k < n; k++) out[k] = Math.max(a[k], b[k]);
  },
  'f32.neg'(n, { f32: out }, { f32: a }) {
    for (let k = 0; k < n; k++) out[k] = -a[k];
  },
  'f32.abs'(n, { f32: out }, { f32: a }) {
    for (let k = 0; k < n; k++) out[k] = Math.abs(a[k]);
  },
  'f32.sqrt'(n, { f32: out }, { f32: a }) {
    for (let k = 0; k < n; k++) out[k] = Math.sqrt(a[k]);
  },
  'f32.floor'(n, { f32: out }, { f32: a }) {
    for (let k = 0; k < n; k++) out[k] = Math.floor(a[k]);
  },
  'f32.equal'(n, { i32: out }, { f32: a }, { f32: b }) {
    for (let k = 0; k < n; k++) out[k] = mask(a[k] === b[k]);
  },
  'f32.less'(n, { i32: out }, { f32: a }, { f32: b }) {
    for (let k = 0; k < n; k++) out[k] = mask(a[k] < b[k]);
  },
  'f32.lessEqual'(n, { i32: out }, { f32: a }, { f32: b }) {
    for (let k = 0; k < n; k++) out[k] = mask(a[k] <= b[k]);
  },
  'f32.toI32'(n, { i32: out }, { f32: a }) {
    for (let k = 0; k < n; k++) out[k] = Math.min(Math.max(a[k], -0x8000_0000), 0x7fff_ffff);
  },
  'f32.toU32'(n, { u32: out }, { f32: a }) {
    for (let k = 0; k < n; k++) out[k] = Math.min(Math.max(a[k], 0), 0xffff_ffff);
  },
  'int.add'(n, { i32: out }, { i32: a }, { i32: b }) {
    for (let k = 0; k < n; k++) out[k] = a[k] + b[k];
  },
  'int.sub'(n, { i32: out }, { i32: a }, { i32: b }) {
    for (let k = 0; k < n; k++) out[k] = a[k] - b[k];
  },
  'int.mul'(n, { i32: out }, { i32: a }, { i32: b }) {
    for (let k = 0; k < n; k++) out[k] = Math.imul(a[k], b[k]);
  },
  'int.neg'(n, { i32: out }, { i32: a }) {
    for (let k = 0; k < n; k++) out[k] = 0 - a[k];
  },
  'int.equal'(n, { i32: out }, { i32: a }, { i32: b }) {
    for (let k = 0; k < n; k++) out[k] = mask(a[k] === b[k]);
  },
  'int.shiftLeft'(n, { i32: out }, { i32: a }, { i32: b }) {
    for (let k = 0; k < n; k++) out[k] = a[k] << b[k];
  },
  'i32.abs'(n, { i32: out }, { i32: a }) {
    for (let k = 0; k < n; k++) out[k] = Math.abs(a[k]);
  },
  'i32.div'(n, { i32: out }, { i32: a }, { i32: b }) {
    for (let k = 0; k < n; k++) out[k] = a[k] / b[k];
  },
  'i32.min'(n, { i32: out }, { i32: a }, { i32: b }) {
    for (let k = 0; k < n; k++) out[k] = Math.min(a[k], b[k]);
  },
  'i32.max'(n, { i32: out }, { i32: a }, { i32: b }) {
    for (let k = 0; k < n; k++) out[k] = Math.max(a[k], b[k]);
  },
  'i32.less'(n, { i32: out }, { i32: a }, { i32: b }) {
    for (let k = 0; k < n; k++) out[k] = mask(a[k] < b[k]);
  },
  'i32.lessEqual'(n, { i32: out }, { i32: a }, { i32: b }) {
    for (let k = 0; k < n; k++) out[k] = mask(a[k] <= b[k]);
  },
  'i32.shiftRight'(n, { i32: out }, { i32: a }, { i32: b }) {
    for (let k = 0; k < n; k++) out[k] = a[k] >> b[k];
  },
  'i32.toF32'(n, { f32: out }, { i32: a }) {
    for (let k = 0; k < n; k++) out[k] = a[k];
  },
  'u32.div'(n, { u32: out }, { u32: a }, { u32: b }) {
    for (let k = 0; k < n; k++) out[k] = a[k] / b[k];
  },
  'u32.min'(n, { u32: out }, { u32: a }, { u32: b }) {
    for (let k = 0; k < n; k++) out[k] = Math.min(a[k], b[k]);
  },
  'u32.max'(n, { u32: out }, { u32: a }, { u32: b }) {
    for (let k = 0; k < n; k++) out[k] = Math.max(a[k], b[k]);
  },
  'u32.less'(n, { i32: out }, { u32: a }, { u32: b }) {
    for (let k = 0; k < n; k++) out[k] = mask(a[k] < b[k]);
  },
  'u32.lessEqual'(n, { i32: out }, { u32: a }, { u32: b }) {
    for (let k = 0; k < n; k++) out[k] = mask(a[k] <= b[k]);
  },
  'u32.shiftRight'(n, { i32: out }, { i32: a }, { i32: b }) {
    for (let k = 0; k < n; k++) out[k] = a[k] >>> b[k];
  },
  'u32.toF32'(n, { f32: out }, { u32: a }) {
    for (let k = 0; k < n; k++) out[k] = a[k];
  },
  'bits.and'(n, { i32: out }, { i32: a }, { i32: b }) {
    for (let k = 0; k < n; k++) out[k] = a[k] & b[k];
  },
  'bits.or'(n, { i32: out }, { i32: a }, { i32: b }) {
    for (let k = 0; k < n; k++) out[k] = a[k] | b[k];
  },
  'bits.xor'(n, { i32: out }, { i32: a }, { i32: b }) {
    for (let k = 0; k < n; k++) out[k] = a[k] ^ b[k];
  },
  'bits.not'(n, { i32: out }, { i32: a }) {
    for (let k = 0; k < n; k++) out[k] = ~a[k];
  },
  'bits.select'(n, { i32: out }, { i32: a }, { i32: b }, { i32: c }) {
    for (let k = 0; k < n; k++) out[k] = (a[k] & c[k]) | (b[k] & ~c[k]);
  },
  'bits.copy'(n, { i32: out }, { i32: a }) {
    for (let k = 0; k < n; k++) out[k] = a[k];
  },
};
