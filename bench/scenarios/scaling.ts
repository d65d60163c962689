/** Each workload takes the size of what should not matter to it. See suites/weak-spots.ts. */
import type { Workload } from '../harness/timing.js';

export type ScalingLibrary = Record<
  'despawnAll' | 'replacingLoad' | 'enter' | 'addSystems',
  (size: number) => Workload
>;

export const FEW = 100;
export const ENTERING = 1000;
