/** `spawnBatch` with an `init`, and `despawnAll` of a query, for which the batch has a tag. */
import { bundle, component } from 'hookwright';
import type { Workload } from '../../harness/timing.js';
import { BATCH, type Setting } from '../../scenarios/batches.js';
import { waveWorkload } from './waves.js';
import { Position, Velocity } from './worlds.js';

export { warmUp } from './warm-up.js';

export function batch(setting: Setting): Workload {
  return waveWorkload(setting, (world) => {
    const Spark = component('Spark');
    const body = bundle(Position({ y: 1.5 }), Velocity({ x: 0.25 }), Spark);
    const sparks = world.query(Spark);
    const { x } = world.columns(Position);
    const { y: vy } = world.columns(Velocity);
    const init = (slot: number, k: number): void => {
      x[slot] = k * 0.5;
      vy[slot] = k & 7;
    };
    return { come: () => world.spawnBatch(BATCH, body, init), go: () => world.despawnAll(sparks) };
  });
}
