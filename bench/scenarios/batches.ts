/** What the libraries share in the batch scenarios. The suite in suites/batches.ts says what each one does. */
import type { Workload } from '../harness/timing.js';
import { pickToFront, seededRandom } from '../support/random.js';
import type { Spawner } from './core.js';
import { crowd } from './weak-spots.js';

export type Setting = 'plain' | 'churned' | 'hooked';

export interface BatchLibrary {
  batch(setting: Setting): Workload;
  tagAll(): Workload;
}

export const BATCH = 100_000;
export const TAGGED_WORLD = 20_000;

/** Spawns the entities that stay. If `churned`, they are a random half of twice as many, so free slots lie among them. */
export function settle<Handle>(setting: Setting, spawner: Spawner<Handle>): void {
  const gone = setting === 'churned' ? BATCH : 0;
  const handles = crowd(BATCH + gone, spawner);
  pickToFront(handles, gone, seededRandom(3));
  for (let k = 0; k < gone; k++) spawner.despawn(handles[k]);
}
