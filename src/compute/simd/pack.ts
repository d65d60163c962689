import type { NumberArray } from '../../internal/data.js';
import type { MatchList } from '../common/match-list.js';
import { throwArrayFull } from './errors.js';

/** An array that a kernel packs, and how many numbers it takes from each row. */
export interface Target {
  readonly array: NumberArray;
  readonly stride: number;
}

/** Decides where each of a kernel's rows goes in the arrays that it packs. */
export class Packing {
  constructor(
    private readonly targets: readonly Target[],
    /** By slot, a row's place in the arrays, or -1. Null where that is its place in the main pass's list. */
    private readonly places: Int32Array | null,
    /** By slot, whether a row is packed, as a survey finds. It may be `places`. */
    private readonly knownBefore: Int32Array | null,
    /** The same, where only the main pass can tell. It then packs every row, and the gaps are closed afterwards. */
    private readonly knownAfter: Int32Array | null,
  ) {}

  /** Comes before the main pass, and gives the number of rows that it will write. Refuses them if they do not fit. */
  plan({ slots, count }: MatchList): number {
    const { places, knownBefore, targets } = this;
    let rows = places === null ? count : 0;
    for (let k = 0; places !== null && k < count; k++) {
      const slot = slots[k];
      const mask = knownBefore === null ? -1 : knownBefore[slot];
      places[slot] = rows | ~mask;
      rows -= mask;
    }
    for (let i = 0; i < targets.length; i++) {
      const { array, stride } = targets[i];
      if (rows * stride > array.length) throwArrayFull(rows, stride, array.length);
    }
    return rows;
  }

  /** Comes after it, and gives the number of rows that are packed. */
  finish({ slots }: MatchList, written: number): number {
    const { knownAfter, targets } = this;
    if (knownAfter === null) return written;
    let rows = 0;
    for (let from = 0, to = 0; from < written; from = ++to) {
      while (to < written && knownAfter[slots[to]] !== 0) to++;
      for (let i = 0; i < targets.length && rows < from && from < to; i++) {
        const { array, stride } = targets[i];
        array.copyWithin(rows * stride, from * stride, to * stride);
      }
      rows += to - from;
    }
    return rows;
  }
}
