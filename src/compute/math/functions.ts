// Each function takes the steps of its namesake in `simd/maths.ts`, rounding after each, and so gives the same bits.
// A double is boxed when it passes to or from a call that is not inlined. So the exported functions are small enough
// to be inlined always, and hand their numbers over in `F32`. What they call by `f.call(null, …)` is not inlined into them.

import {
  ATAN,
  COS,
  EXP,
  HALF_PI_PARTS,
  LEAST_NORMAL,
  LN2_PARTS,
  LOG,
  LOG2_E,
  PI,
  ROUNDER,
  SIN,
  Single,
  TWO_OVER_PI,
} from '../common/polynomials.js';

const { fround } = Math;
const F32 = new Float32Array(2);
const I32 = new Int32Array(F32.buffer);

/** Replaces `F32[0]` with the polynomial's value there. */
function evaluate(coefficients: Float32Array): void {
  const x = F32[0];
  let sum = coefficients[0];
  for (let i = 1; i < coefficients.length; i++) sum = fround(fround(sum * x) + coefficients[i]);
  F32[0] = sum;
}

/** The sine of `F32[0]` and this many quarter turns. */
function takeSine(quarters: number): void {
  let r = F32[0];
  F32[1] = fround(r * TWO_OVER_PI) + ROUNDER;
  const quadrant = I32[1] + quarters;
  const turns = fround(F32[1] - ROUNDER);
  for (let i = 0; i < HALF_PI_PARTS.length; i++) r = fround(r - fround(turns * HALF_PI_PARTS[i]));
  if (r < -1) r = -1;
  if (r > 1) r = 1;
  F32[0] = r * r;
  evaluate(quadrant & 1 ? COS : SIN);
  if ((quadrant & 1) === 0) F32[0] *= r;
  I32[0] ^= (quadrant & 2) << 30;
}

function takeAngle(): void {
  const sign = I32[0] & (1 << 31);
  const y = Math.abs(F32[0]);
  const x = Math.abs(F32[1]);
  const ratio = x === y ? +(x > 0) : fround(y < x ? y / x : x / y);
  F32[0] = ratio * ratio;
  evaluate(ATAN);
  F32[0] *= ratio;
  if (x < y) F32[0] = PI / 2 - F32[0];
  if (I32[1] < 0) F32[0] = PI - F32[0];
  I32[0] |= sign;
}

function takeExp(): void {
  let r = Math.min(Math.max(F32[0], Single.LeastExp), Single.MostExp);
  const power = fround(fround(r * LOG2_E) + ROUNDER) - ROUNDER;
  for (let i = 0; i < LN2_PARTS.length; i++) r = fround(r - fround(power * LN2_PARTS[i]));
  F32[0] = r;
  evaluate(EXP);
  const half = power >> 1;
  I32[1] = (half + Single.Bias) << Single.MantissaBits;
  F32[0] *= F32[1];
  I32[1] = ((power | 0) - half + Single.Bias) << Single.MantissaBits;
  F32[0] *= F32[1];
}

function takeLog(): void {
  const x = F32[0];
  if (!(x > 0 && x < Infinity)) {
    F32[0] = Math.log(x);
    return;
  }
  const lift = x < LEAST_NORMAL ? Single.MantissaBits : 0;
  F32[0] = x * (1 << lift);
  const power = (I32[0] - Single.RootHalf) >> Single.MantissaBits;
  I32[0] -= power << Single.MantissaBits;
  F32[0] -= 1;
  const fraction = F32[0];
  evaluate(LOG);
  F32[0] *= fraction;
  for (let i = LN2_PARTS.length - 1; i >= 0; i--) F32[0] += fround((power - lift) * LN2_PARTS[i]);
}

/** As `Math.sin`, but an f32, with the same bits on every host and in a kernel. */
export function sin(x: number): number {
  F32[0] = x;
  takeSine.call(null, 0);
  return F32[0];
}

/** As `Math.cos`, but an f32, with the same bits on every host and in a kernel. */
export function cos(x: number): number {
  F32[0] = x;
  takeSine.call(null, 1);
  return F32[0];
}

/** As `Math.atan2`, but an f32, with the same bits on every host and in a kernel. */
export function atan2(y: number, x: number): number {
  F32[0] = y;
  F32[1] = x;
  takeAngle.call(null);
  return F32[0];
}

/** As `Math.exp`, but an f32, with the same bits on every host and in a kernel. */
export function exp(x: number): number {
  F32[0] = x;
  takeExp.call(null);
  return F32[0];
}

/** As `Math.log`, but an f32, with the same bits on every host and in a kernel. */
export function log(x: number): number {
  F32[0] = x;
  takeLog.call(null);
  return F32[0];
}
