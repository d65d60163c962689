import type { Workload } from '../harness/workload.js';

export const ENTITIES = 10_000;
export const TICKS_BACK = 9;
export const CROWD = 100_000;
export const REPLAYED_TICKS = 8;

/** How a workload of ours is done: by a timeline, in a busy world or not, or by a bare copy of the five columns. */
export type Means = 'timeline' | 'busy' | 'copy';

/** What a library's module exports. The suite in suites/rollback.ts says what each workload does. */
export interface RollbackLibrary {
  checkpoint(means: Means): Workload;
  restore(means: Means, hooked: boolean): Workload;
  checksum(means: Means): Workload;
  replay(means: Means): Workload;
}

export interface Fighter {
  x: number;
  y: number;
  vx: number;
  vy: number;
  health: number;
}

/** Small whole numbers, so that every sum is exact in any order. */
export function nthFighter(n: number): Fighter {
  return { x: n % 1000, y: n % 777, vx: (n % 7) - 3, vy: (n % 5) - 2, health: 100 + (n % 50) };
}

/** Which of the entities a tick replaces: 1% of them, spread all over. Some are replaced twice within nine ticks. */
export function replacedIn(tick: number): number[] {
  return Array.from({ length: ENTITIES / 100 }, (_, k) => 100 * k + (((tick % 8) * 13 + 7 * k) % 100));
}

/** The five columns. */
export interface FighterColumns {
  readonly x: Float32Array;
  readonly y: Float32Array;
  readonly vx: Float32Array;
  readonly vy: Float32Array;
  readonly health: Int16Array;
}

type Rows = { readonly [k: number]: number };

export function writeFighter(columns: FighterColumns, row: number, n: number): void {
  const fighter = nthFighter(n);
  for (const field of ['x', 'y', 'vx', 'vy', 'health'] as const) columns[field][row] = fighter[field];
}

export function moveFighters({ x, y, vx, vy }: FighterColumns, rows: Rows, count: number): void {
  for (let k = 0; k < count; k++) {
    const row = rows[k];
    x[row] += vx[row];
    y[row] += vy[row];
  }
}

export function sumOfFighters({ x, y, vx, vy, health }: FighterColumns, rows: Rows, count: number): number {
  let sum = count;
  for (let k = 0; k < count; k++) {
    const row = rows[k];
    sum += x[row] + 3 * y[row] + 5 * vx[row] + 7 * vy[row] + 11 * health[row];
  }
  return sum;
}
