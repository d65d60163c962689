import { type Component, component, f32, i32, World } from 'hookwright';
import { kernel } from 'hookwright/simd';
import type { Workload } from '../../harness/timing.js';
import { DT } from '../../scenarios/core.js';
import { CAST_ENTITIES } from '../../scenarios/warm-up.js';
import { warmUp as warmUpCore } from './warm-up.js';
import { movingWorld, Position, positionChecksum, Velocity } from './worlds.js';

type Valued = Component<{ value: typeof i32 }, true>;
type Runnable = { readonly backend: string; run(): void };

function doubling(world: World, type: Valued): Runnable {
  return kernel(world.query(type), {}, (row) => row(type).value.mulAssign(2));
}

/** Also runs several kernels, so that the code that they share has seen more than one. */
export function warmUp(): object {
  const world = new World({ capacity: 1024 });
  const kernels = Array.from({ length: 8 }, (_, n) => {
    const type = component(`Doubled${n}`, { value: i32 });
    world.spawnBatch(CAST_ENTITIES, type);
    return doubling(world, type);
  });
  if (kernels[0].backend !== 'simd') throw new Error('This host does not run kernels as WebAssembly SIMD.');
  for (let round = 0; round < 20; round++) for (const each of kernels) each.run();
  return [warmUpCore(), kernels];
}

export function move(count: number, churned: boolean): Workload {
  const world = movingWorld(count, churned);
  const moving = kernel(world.query(Position, Velocity), { dt: f32 }, (row, { dt }) => {
    row(Position).x.addAssign(row(Velocity).x.mul(dt));
    row(Position).y.addAssign(row(Velocity).y.mul(dt));
  });
  const step = (): void => {
    moving.params.dt = DT;
    moving.run();
  };
  return { step, checksum: () => positionChecksum(world) };
}
