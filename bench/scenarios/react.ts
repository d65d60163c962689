import type { Workload } from '../harness/timing.js';

export const ROWS = 500;

/** Each takes the number of entities in the world. */
export interface UiLibrary {
  refreshRows(entities: number): Workload;
  compareByGet(entities: number): Workload;
}
