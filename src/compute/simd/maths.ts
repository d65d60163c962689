// The operators that take more than one instruction. `math/functions.ts` takes the same steps for plain code.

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
import type { Graph, Node } from './graph.js';

const SIGN = 1 << 31;
const INFINITY_BITS = 0x7f80_0000;

function polynomial(g: Graph, coefficients: Float32Array, x: Node): Node {
  const [first, ...others] = coefficients;
  return others.reduce((sum, next) => g.op('f32.add', g.op('f32.mul', sum, x), next), g.float(first));
}

/** Whether it is a plain number other than NaN and -0. Those two are what make `f32.min` and `f32.max` slow. */
const isOrdinary = ({ op, value }: Node): boolean =>
  op === 'literal' && value !== SIGN && (value & ~SIGN) <= INFINITY_BITS;

export const min = (g: Graph, a: Node, b: Node): Node => g.op(isOrdinary(b) ? 'f32.lesser' : 'f32.min', a, b);

export function max(g: Graph, a: Node, b: Node): Node {
  if (!isOrdinary(b)) return g.op('f32.max', a, b);
  const greater = g.op('f32.greater', a, b);
  // Adding 0 turns -0 into 0.
  return b.value === 0 ? g.op('f32.add', greater, 0) : greater;
}

/** NaN stays NaN. */
export function confine(g: Graph, x: Node, low: number, high: number): Node {
  return g.op('f32.lesser', g.op('f32.greater', x, low), high);
}

/** Takes the nearest whole number of some unit from `x`. That number is in the low bits of `rounded`. */
function reduce(g: Graph, x: Node, inverse: number, parts: Float32Array): { rounded: Node; rest: Node } {
  const rounded = g.op('f32.add', g.op('f32.mul', x, inverse), ROUNDER);
  const whole = g.op('f32.sub', rounded, ROUNDER);
  return { rounded, rest: parts.reduce((rest, part) => g.op('f32.sub', rest, g.op('f32.mul', whole, part)), x) };
}

function sine(g: Graph, x: Node, quarters: number): Node {
  const { rounded, rest } = reduce(g, x, TWO_OVER_PI, HALF_PI_PARTS);
  // A huge angle leaves any rest at all.
  const r = confine(g, rest, -1, 1);
  const square = g.op('f32.mul', r, r);
  const both = [g.op('f32.mul', polynomial(g, SIN, square), r), polynomial(g, COS, square)];
  const isOdd = g.op('i32.shiftRight', g.op('int.shiftLeft', rounded, 31), 31);
  const quadrant = quarters === 0 ? rounded : g.op('int.add', rounded, quarters);
  const sign = g.op('bits.and', g.op('int.shiftLeft', quadrant, 30), SIGN);
  return g.op('bits.xor', g.select(isOdd, both[1 - quarters], both[quarters]), sign);
}

export const sin = (g: Graph, x: Node): Node => sine(g, x, 0);
export const cos = (g: Graph, x: Node): Node => sine(g, x, 1);

export function atan2(g: Graph, y: Node, x: Node): Node {
  const [up, across] = [g.op('f32.abs', y), g.op('f32.abs', x)];
  const quotient = g.op('f32.div', g.op('f32.lesser', across, up), g.op('f32.greater', up, across));
  // Two zeros or two infinities would give NaN.
  const ifEqual = g.op('bits.and', g.op('f32.less', 0, across), g.float(1));
  const ratio = g.select(g.op('f32.equal', across, up), ifEqual, quotient);
  const octant = g.op('f32.mul', polynomial(g, ATAN, g.op('f32.mul', ratio, ratio)), ratio);
  const quadrant = g.select(g.op('f32.less', across, up), g.op('f32.sub', PI / 2, octant), octant);
  const half = g.select(g.op('i32.shiftRight', x, 31), g.op('f32.sub', PI, quadrant), quadrant);
  return g.op('bits.or', half, g.op('bits.and', y, SIGN));
}

export function exp(g: Graph, x: Node): Node {
  const { rounded, rest } = reduce(g, confine(g, x, Single.LeastExp, Single.MostExp), LOG2_E, LN2_PARTS);
  const power = g.op('int.sub', rounded, g.float(ROUNDER));
  // In two steps, since 2 to the whole power may be no f32.
  const half = g.op('i32.shiftRight', power, 1);
  return [half, g.op('int.sub', power, half)].reduce(
    (product, by) =>
      g.op('f32.mul', product, g.op('int.shiftLeft', g.op('int.add', by, Single.Bias), Single.MantissaBits)),
    polynomial(g, EXP, rest),
  );
}

export function log(g: Graph, x: Node): Node {
  const isTiny = g.op('f32.less', x, LEAST_NORMAL);
  const normal = g.select(isTiny, g.op('f32.mul', x, 1 << Single.MantissaBits), x);
  const power = g.op('i32.shiftRight', g.op('int.sub', normal, Single.RootHalf), Single.MantissaBits);
  const fraction = g.op('f32.sub', g.op('int.sub', normal, g.op('int.shiftLeft', power, Single.MantissaBits)), 1);
  const twos = g.op('i32.toF32', g.op('int.sub', power, g.op('bits.and', isTiny, Single.MantissaBits)));
  const finite = LN2_PARTS.reduceRight(
    (sum, part) => g.op('f32.add', sum, g.op('f32.mul', twos, part)),
    g.op('f32.mul', polynomial(g, LOG, fraction), fraction),
  );
  const positive = g.select(g.op('f32.less', x, Infinity), finite, x);
  const other = g.select(g.op('f32.equal', x, 0), g.float(-Infinity), g.float(NaN));
  return g.select(g.op('f32.less', 0, x), positive, other);
}

/** As `Math.round`: a half goes up. */
export function round(g: Graph, x: Node): Node {
  const above = g.op('f32.ceil', x);
  const isTooFar = g.op('f32.less', x, g.op('f32.sub', above, 0.5));
  return g.op('f32.sub', above, g.op('bits.and', isTooFar, g.float(1)));
}

/** Every bit of the result depends on every bit of `x`. The constants are those of MurmurHash3's last step. */
function scramble(g: Graph, x: Node): Node {
  const fold = (bits: Node, by: number): Node => g.op('bits.xor', bits, g.op('u32.shiftRight', bits, by));
  return fold(g.op('int.mul', fold(g.op('int.mul', fold(x, 16), 0x85eb_ca6b), 13), 0xc2b2_ae35), 16);
}

/** In [0, 1). The entity is scrambled first, or two seeds would only deal the same numbers to different entities. */
export function random(g: Graph, entity: Node, seed: Node, call: number): Node {
  const stream = scramble(g, g.op('int.add', scramble(g, seed), Math.imul(call + 1, 0x9e37_79b9)));
  const bits = scramble(g, g.op('bits.xor', scramble(g, entity), stream));
  return g.op('f32.mul', g.op('i32.toF32', g.op('u32.shiftRight', bits, 8)), 2 ** -24);
}
