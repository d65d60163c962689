/** What the contenders of the army share. The game's rules and its opening are those of examples/army. */
import type { Workload } from '../harness/workload.js';

export const TANKS = 25_000;
export const SYSTEMS = ['muster', 'separate', 'target', 'steer', 'aim', 'fly', 'reinforce', 'pose'];

/** Its checksum is the number of shots fired. */
export interface Army extends Workload {
  /** Runs the next one of `SYSTEMS`, and gives the `digest` of each squad, tank, turret, shot and matrix, in any order. */
  trace(): number[];
}

/** One number that moves if any of these does. */
export function digest(values: ArrayLike<number>): number {
  return Array.from(values).reduce((sum, value, k) => sum + value * (1 + k / 16), 0);
}

export interface Instances {
  readonly matrices: Float32Array;
  readonly tints: Float32Array;
  count: number;
}

export function digestsOf({ matrices, tints, count }: Instances): number[] {
  return Array.from({ length: count }, (_, k) => digest(matrices.subarray(16 * k, 16 * k + 16)) + tints[k]);
}
