import type { NumberArray } from '../../internal/data.js';

/** A number for each index, at `array[index * stride + offset]`. It has at most 32 bits. */
export interface Column {
  readonly array: NumberArray;
  readonly stride: number;
  readonly offset: number;
  /** For a list of slots: whether they may not ascend. */
  readonly isShuffled?: boolean;
}

export const columnOf = (array: unknown, stride: number = 1, offset: number = 0): Column => ({
  array: array as NumberArray,
  stride,
  offset,
});
