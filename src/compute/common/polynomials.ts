// The numbers behind sin, cos, atan2, exp and log, which kernels and `hookwright/math` must agree on to the bit.
// Polynomials are listed from the highest power down. Those for atan are from Abramowitz and Stegun (4.4.49), and the
// others are the single-precision ones of Stephen Moshier's Cephes library.

const singles = (...values: number[]): Float32Array => Float32Array.from(values);

/** Adding this rounds a small number to a whole one, which is then in the low bits of the sum. */
export const ROUNDER = 12_582_912;

export const PI: number = /* @__PURE__ */ Math.fround(Math.PI);
export const TWO_OVER_PI: number = /* @__PURE__ */ Math.fround(2 / Math.PI);
export const LOG2_E: number = /* @__PURE__ */ Math.fround(Math.LOG2E);

/** These add up to π/2 and to ln 2. The leading parts are short, so that their multiples are exact. */
export const HALF_PI_PARTS: Float32Array = /* @__PURE__ */ singles(
  1.5703125,
  4.837512969970703e-4,
  7.549789954891882e-8,
);
export const LN2_PARTS: Float32Array = /* @__PURE__ */ singles(0.693359375, -2.1219444e-4);

/** sin(r) / r and cos(r) in powers of r², for r within π/4 of 0. */
export const SIN: Float32Array = /* @__PURE__ */ singles(-1.9515295891e-4, 8.3321608736e-3, -1.6666654611e-1, 1);
export const COS: Float32Array = /* @__PURE__ */ singles(2.4433157118e-5, -1.3887316255e-3, 4.1666645683e-2, -0.5, 1);

/** atan(t) / t in powers of t², for t from 0 to 1. */
export const ATAN: Float32Array = /* @__PURE__ */ singles(
  0.0028662257,
  -0.0161657367,
  0.0429096138,
  -0.07528964,
  0.1065626393,
  -0.1420889944,
  0.1999355085,
  -0.3333314528,
  1,
);

/** exp(r), for r within ln(2)/2 of 0. */
export const EXP: Float32Array = /* @__PURE__ */ singles(
  1.98756915e-4,
  1.3981999507e-3,
  8.3334519073e-3,
  4.1665795894e-2,
  1.6666665459e-1,
  5.0000001201e-1,
  1,
  1,
);

/** log(1 + f) / f, for 1 + f from √½ to √2. */
export const LOG: Float32Array = /* @__PURE__ */ singles(
  7.0376836292e-2,
  -1.151461031e-1,
  1.167699874e-1,
  -1.2420140846e-1,
  1.4249322787e-1,
  -1.6668057665e-1,
  2.0000714765e-1,
  -2.4999993993e-1,
  3.3333331174e-1,
  -0.5,
  1,
);

export const enum Single {
  /** The bits of √½. */
  RootHalf = 0x3f35_04f3,
  MantissaBits = 23,
  Bias = 127,
  /** Beyond these, exp is 0 or Infinity. */
  LeastExp = -104,
  MostExp = 89,
}

/** Below this an f32 has no leading 1. */
export const LEAST_NORMAL: number = 2 ** -126;
