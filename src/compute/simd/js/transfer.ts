import type { Column } from '../../common/column.js';
import { NAN_BITS } from '../program.js';
import { I32 } from './registers.js';

const INFINITY_BITS = 0x7f80_0000;

/**
 * Moves a column's numbers to or from a register. They move as integers, which keeps the bits of a NaN. Small ones have
 * loops of their own, since a site that sees many kinds of array is slow.
 */
export class Transfer {
  private readonly wide: Int32Array | null;

  constructor(
    private readonly column: Column,
    /** The registers of the values and of their indices. */
    private readonly values: number,
    private readonly indices: number,
    private readonly makesNaN: boolean = false,
  ) {
    const { buffer, byteOffset, length, BYTES_PER_ELEMENT } = column.array;
    this.wide = BYTES_PER_ELEMENT === 4 ? new Int32Array(buffer, byteOffset, length) : null;
  }

  gather(n: number): void {
    const { wide, values, indices } = this;
    const { array, stride, offset } = this.column;
    if (wide === null) for (let k = 0; k < n; k++) I32[values + k] = array[I32[indices + k] * stride + offset];
    else if (stride === 1) for (let k = 0; k < n; k++) I32[values + k] = wide[I32[indices + k]];
    else for (let k = 0; k < n; k++) I32[values + k] = wide[I32[indices + k] * stride + offset];
  }

  /** Passes over a negative index. */
  scatter(n: number): void {
    const { wide, values, indices } = this;
    const { array, stride, offset } = this.column;
    const largest = this.makesNaN ? INFINITY_BITS : 0x7fff_ffff;
    for (let k = 0; k < n; k++) {
      const at = Math.imul(I32[indices + k], stride) + offset;
      const bits = I32[values + k];
      if (at < 0) continue;
      if (wide === null) array[at] = bits;
      else wide[at] = (bits & 0x7fff_ffff) > largest ? NAN_BITS : bits;
    }
  }
}
