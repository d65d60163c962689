import { bundle } from 'hookwright';
import type { Workload } from '../../harness/timing.js';
import { weighted } from '../../scenarios/core.js';
import { bodySummer } from './structure.js';
import { Position, Velocity, worldFor } from './worlds.js';

export { warmUp } from './warm-up.js';

export function spawnDespawn(count: number): Workload {
  const world = worldFor(count);
  const { x } = world.columns(Position);
  const { y: vy } = world.columns(Velocity);
  // What is the same for every entity comes from the bundle, and the rest from `init`.
  const body = bundle(Position({ y: 1.5 }), Velocity({ x: 0.25 }));
  const init = (slot: number, k: number): void => {
    x[slot] = k * 0.5;
    vy[slot] = k & 7;
  };
  const bodies = world.query(Position, Velocity);
  const sum = bodySummer(world);
  let total = 0;
  const step = (): void => {
    world.spawnBatch(count, body, init);
    total += sum();
    world.despawnAll(bodies);
  };
  return { step, checksum: () => weighted([total, bodies.count()]) };
}
