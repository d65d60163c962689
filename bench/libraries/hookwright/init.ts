/** Batch calls, with the values that differ between entities written by `init`. */
import type { Workload } from '../../harness/timing.js';
import { batchWorkload } from './batch.js';

export { warmUp } from './warm-up.js';

export function spawnDespawn(count: number): Workload {
  return batchWorkload(count, ({ world, body, x, vy }) => {
    const init = (slot: number, k: number): void => {
      x[slot] = k * 0.5;
      vy[slot] = k & 7;
    };
    return () => world.spawnBatch(count, body, init);
  });
}
