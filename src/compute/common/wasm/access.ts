// Loads and stores. The addresses of arrays are built into the code.

import { type Column, columnOf } from '../column.js';
import { type Code, int, Op, offset, Simd, simd } from './encoder.js';

const SMALL_LOADS = /* @__PURE__ */ new Map<unknown, Op>([
  [Int8Array, Op.Load8],
  [Uint8Array, Op.Load8Unsigned],
  [Int16Array, Op.Load16],
  [Uint16Array, Op.Load16Unsigned],
]);

/** The address of a column's number, less that of its first. */
export function scaled({ array, stride }: Column, index: Code): Code {
  return [index, int(stride * array.BYTES_PER_ELEMENT), Op.Mul];
}

/** What follows a load or a store, to add the address of the column's first number. */
export function startOf({ array, offset: first }: Column, bytes: number = 0): Code {
  return offset(array.byteOffset + first * array.BYTES_PER_ELEMENT + bytes);
}

export function loadOne(column: Column, index: Code): Code {
  return [scaled(column, index), SMALL_LOADS.get(column.array.constructor) ?? Op.Load, startOf(column)];
}

export const loadAt = (array: Int32Array, index: number): Code => loadOne(columnOf(array), int(index));

export function storeOne(column: Column, index: Code, value: Code): Code {
  return [scaled(column, index), value, Op.Store, startOf(column)];
}

export function loadVector(column: Column, index: Code): Code {
  return [scaled(column, index), simd(Simd.Load), startOf(column)];
}

export function storeVector(column: Column, index: Code, value: Code): Code {
  return [scaled(column, index), value, simd(Simd.Store), startOf(column)];
}

/** One number in every lane. */
export function loadSplat(column: Column, index: Code): Code {
  if (column.array.BYTES_PER_ELEMENT < 4) return [loadOne(column, index), simd(Simd.Splat)];
  return [scaled(column, index), simd(Simd.LoadSplat), startOf(column)];
}

/** The number at `indexOf(lane)` in each lane. */
export function gather(column: Column, indexOf: (lane: number) => Code): Code {
  const others = [1, 2, 3];
  if (column.array.BYTES_PER_ELEMENT < 4) {
    return [loadSplat(column, indexOf(0)), others.map((i) => [loadOne(column, indexOf(i)), simd(Simd.ReplaceLane), i])];
  }
  return others.reduce<Code>(
    (vector, i) => [scaled(column, indexOf(i)), vector, simd(Simd.LoadLane), startOf(column), i],
    [scaled(column, indexOf(0)), simd(Simd.LoadFirstLane), startOf(column)],
  );
}

/** Whether four indices in a row are one vector of the column. */
export const isPacked = ({ array, stride }: Column): boolean => stride === 1 && array.BYTES_PER_ELEMENT === 4;
