/** The boids with no library: bare shared arrays, and the same rules as the example. */
import { CELLS, type Grid } from '../../examples/boids/flock.js';

export interface Pair {
  readonly x: Float32Array;
  readonly y: Float32Array;
}

export interface BareFlock {
  readonly position: Pair;
  readonly velocity: Pair;
  readonly grid: Grid;
  readonly slots: Int32Array;
  /** The frame that the second thread should do, and a cache line later the last that it has done. */
  readonly frames: Int32Array;
}

export const ASKED = 0;
export const DONE = 32;
export const FRAME = { dt: 1 / 60 };

export function bareFlock(count: number): BareFlock {
  const floats = (length: number): Float32Array => new Float32Array(new SharedArrayBuffer(4 * length));
  const integers = (length: number): Int32Array => new Int32Array(new SharedArrayBuffer(4 * length));
  const slots = integers(count);
  for (let k = 0; k < count; k++) slots[k] = k;
  return {
    position: { x: floats(count), y: floats(count) },
    velocity: { x: floats(count), y: floats(count) },
    grid: { starts: integers(CELLS + 1), boids: floats(4 * count) },
    slots,
    frames: integers(2 * DONE),
  };
}
