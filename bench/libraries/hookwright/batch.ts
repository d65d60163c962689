/** Batch calls, with the values that differ between entities written by a loop over the new rows. */
import { bundle, type Part, type Query, type World } from 'hookwright';
import type { Workload } from '../../harness/timing.js';
import { weighted } from '../../scenarios/core.js';
import { bodySummer } from './structure.js';
import { Position, Velocity, worldFor } from './worlds.js';

export { warmUp } from './warm-up.js';

interface Scene {
  readonly world: World;
  /** What is the same for every entity. */
  readonly body: Part;
  readonly bodies: Query;
  readonly x: Float32Array;
  readonly vy: Float32Array;
}

export function batchWorkload(count: number, spawner: (scene: Scene) => () => void): Workload {
  const world = worldFor(count);
  const body = bundle(Position({ y: 1.5 }), Velocity({ x: 0.25 }));
  const bodies = world.query(Position, Velocity);
  const spawnAll = spawner({ world, body, bodies, x: world.columns(Position).x, vy: world.columns(Velocity).y });
  const sum = bodySummer(world);
  let total = 0;
  const step = (): void => {
    spawnAll();
    total += sum();
    world.despawnAll(bodies);
  };
  return { step, checksum: () => weighted([total, bodies.count()]) };
}

export function spawnDespawn(count: number): Workload {
  return batchWorkload(count, ({ world, body, bodies, x, vy }) => () => {
    world.spawnBatch(count, body);
    const { slots, count: spawned } = bodies.matches();
    for (let k = 0; k < spawned; k++) {
      x[slots[k]] = k * 0.5;
      vy[slots[k]] = k & 7;
    }
  });
}
