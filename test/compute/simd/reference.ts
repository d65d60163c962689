// What each operator means for one row, written without the library's tables.
import { atan2, cos, exp, log, sin } from 'hookwright/math';

const RANGES = { i32: [-(2 ** 31), 2 ** 31 - 1], u32: [0, 2 ** 32 - 1] };

export const NUMBER_TYPES = ['f32', 'i32', 'u32'];
const INTEGERS = ['i32', 'u32'];

/** A number or a bigint, rounded or wrapped to `type`. */
export function toType(type, value) {
  if (type === 'f32') return Math.fround(value);
  return Number(type === 'i32' ? BigInt.asIntN(32, BigInt(value)) : BigInt.asUintN(32, BigInt(value)));
}

function cast(to, value, from) {
  if (from !== 'f32' || to === 'f32') return toType(to, Number(value));
  const [low, high] = RANGES[to];
  return Number.isNaN(value) ? 0 : toType(to, value < low ? low : value > high ? high : Math.trunc(value));
}

/** Integers work as bigints, so that nothing wraps before `toType` does it. */
function numeric(types, arity, apply) {
  return {
    types,
    arity,
    apply: (type, operands) => toType(type, apply(...(type === 'f32' ? operands : operands.map(BigInt)))),
  };
}

function predicate(types, arity, apply) {
  return { types, arity, gives: 'condition', apply: (_, operands) => apply(...operands) };
}

function conversion(to) {
  return { types: [...NUMBER_TYPES, 'condition'], arity: 1, gives: to, apply: (type, [a]) => cast(to, a, type) };
}

const isFloat = (value) => typeof value === 'number';
const min = (a, b) => (isFloat(a) ? Math.min(a, b) : BigInt(Math.min(Number(a), Number(b))));
const max = (a, b) => (isFloat(a) ? Math.max(a, b) : BigInt(Math.max(Number(a), Number(b))));

export const OPERATORS = {
  add: numeric(NUMBER_TYPES, 2, (a, b) => a + b),
  sub: numeric(NUMBER_TYPES, 2, (a, b) => a - b),
  mul: numeric(NUMBER_TYPES, 2, (a, b) => a * b),
  div: numeric(NUMBER_TYPES, 2, (a, b) => (b === 0n ? 0n : a / b)),
  min: numeric(NUMBER_TYPES, 2, min),
  max: numeric(NUMBER_TYPES, 2, max),
  clamp: numeric(NUMBER_TYPES, 3, (a, low, high) => min(max(a, low), high)),
  abs: numeric(NUMBER_TYPES, 1, (a) => (isFloat(a) ? Math.abs(a) : max(a, -a))),
  neg: numeric(NUMBER_TYPES, 1, (a) => -a),
  sqrt: numeric(['f32'], 1, Math.sqrt),
  floor: numeric(['f32'], 1, Math.floor),
  ceil: numeric(['f32'], 1, Math.ceil),
  round: numeric(['f32'], 1, Math.round),
  // `hookwright/math` is tested against `Math` elsewhere.
  sin: numeric(['f32'], 1, sin),
  cos: numeric(['f32'], 1, cos),
  exp: numeric(['f32'], 1, exp),
  log: numeric(['f32'], 1, log),
  atan2: numeric(['f32'], 2, atan2),
  bitAnd: numeric(INTEGERS, 2, (a, b) => a & b),
  bitOr: numeric(INTEGERS, 2, (a, b) => a | b),
  bitXor: numeric(INTEGERS, 2, (a, b) => a ^ b),
  bitNot: numeric(INTEGERS, 1, (a) => ~a),
  shiftLeft: numeric(INTEGERS, 2, (a, b) => a << (b & 31n)),
  shiftRight: numeric(INTEGERS, 2, (a, b) => a >> (b & 31n)),
  equal: predicate(NUMBER_TYPES, 2, (a, b) => a === b),
  notEqual: predicate(NUMBER_TYPES, 2, (a, b) => a !== b),
  lessThan: predicate(NUMBER_TYPES, 2, (a, b) => a < b),
  lessThanEqual: predicate(NUMBER_TYPES, 2, (a, b) => a <= b),
  greaterThan: predicate(NUMBER_TYPES, 2, (a, b) => a > b),
  greaterThanEqual: predicate(NUMBER_TYPES, 2, (a, b) => a >= b),
  and: predicate(['condition'], 2, (a, b) => a && b),
  or: predicate(['condition'], 2, (a, b) => a || b),
  not: predicate(['condition'], 1, (a) => !a),
  toF32: conversion('f32'),
  toI32: conversion('i32'),
  toU32: conversion('u32'),
};

const EDGE_INTEGERS = [0, 1, 2, 3, 7, 31, 32, 33, -1, -2, -7, 2 ** 24 + 1, 2 ** 31 - 1, 2 ** 31, 2 ** 31 + 129];
const EDGE_FLOATS = [0, 0.5, 1, 1.5, 0.1, 3, 1e-45, 1e-38, 3.4e38, 2 ** 31, 2 ** 31 - 128, 2 ** 32, Infinity];

/** The values at which operators tend to go wrong. */
export const EDGES = {
  f32: [...EDGE_FLOATS.flatMap((value) => [value, -value]), NaN].map(Math.fround),
  i32: EDGE_INTEGERS.map((value) => toType('i32', value)),
  u32: EDGE_INTEGERS.map((value) => toType('u32', value)),
};

export function bitsOf(column) {
  return new Int32Array(column.buffer, column.byteOffset, column.length);
}
