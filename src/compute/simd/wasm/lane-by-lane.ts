import { type Code, int, lane, Op, Simd, simd } from '../../common/wasm/encoder.js';

/** Takes the code that reads each input, which may be repeated at no cost, and the last input if all lanes share it. */
export type Emit = (inputs: Code[], shared: Code | null) => Code;

/** For what SIMD lacks: a scalar operation on each of the four lanes. */
function laneByLane(a: Code, b: Code, operation: (a: Code, b: Code) => Code): Code {
  return [a, [0, 1, 2, 3].map((i) => [operation(lane(a, i), lane(b, i)), simd(Simd.ReplaceLane), i])];
}

/** A SIMD shift has one count for all lanes. */
export function shift(vectorOpcode: number, scalarOpcode: Op): Emit {
  return ([a, b], count) => (count ? [a, count, simd(vectorOpcode)] : laneByLane(a, b, (x, y) => [x, y, scalarOpcode]));
}

/** Dividing by zero would trap, so those lanes divide by all ones and are then cleared. */
function divide([a, b]: Code[], operation: (a: Code, b: Code) => Code): Code {
  const isZero = [b, int(0), simd(Simd.Splat), simd(Simd.IntEqual)];
  return [laneByLane(a, [b, isZero, simd(Simd.Or)], operation), isZero, simd(Simd.AndNot)];
}

/** In 64 bits, since the lowest i32 divided by -1 would trap. */
export const divideSigned: Emit = (inputs) =>
  divide(inputs, (a, b) => [a, Op.Extend64, b, Op.Extend64, Op.Div64, Op.Wrap64]);

export const divideUnsigned: Emit = (inputs) => divide(inputs, (a, b) => [a, b, Op.DivUnsigned]);
