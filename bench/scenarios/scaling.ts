/** Each workload takes the size of what should not matter to it. See suites/weak-spots.ts. */
import type { Workload } from '../harness/timing.js';

export type ScalingLibrary = Record<
  'despawnAll' | 'replacingLoad' | 'enter' | 'addSystems' | 'newWorld',
  (size: number) => Workload
>;

export const FEW = 100;
export const ENTERING = 1000;
export const NEW_WORLDS = 10;
