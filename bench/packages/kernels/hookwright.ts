import { Worker } from 'node:worker_threads';
import { byDepth, ChildOf } from 'hookwright';
import { startPool } from 'hookwright/parallel';
import { kernel, kernelArray, sum } from 'hookwright/simd';
import { grid } from 'hookwright/spatial';
import type { Workload } from '../../harness/timing.js';
import { Crowd, checksumOf, Global, Position, RADIUS, STEP, sceneOf, Unit } from './scene.js';

export function steer(count: number): Workload {
  const { world, units, checksum } = sceneOf(count);
  const steering = kernel(units, {}, (row) => {
    const { x, y } = row(Position);
    const { heading, target } = row(Unit);
    const goal = row.via(target)(Position);
    heading.assign(goal.y.sub(y).atan2(goal.x.sub(x)));
    x.addAssign(heading.cos().mul(STEP));
    y.addAssign(heading.sin().mul(STEP));
  });
  return { step: () => steering.run(), checksum: () => checksum(world.columns(Unit).heading) };
}

export async function neighbours(count: number, workers: number): Promise<Workload> {
  const { world, units, nudge, checksum } = sceneOf(count);
  const cells = grid(units, Position, ['x', 'y'], { cell: RADIUS });
  const separate = kernel(units, {}, (row) => {
    const [x, y] = row.near(cells, RADIUS, ({ offset, distanceSquared }) => {
      const weight = distanceSquared.neg().add(RADIUS * RADIUS);
      return offset.map((part) => sum(part.mul(weight)));
    });
    row(Crowd).pushX.assign(x);
    row(Crowd).pushY.assign(y);
  });
  const worker = (): Worker => new Worker(new URL('./worker.js', import.meta.url), { execArgv: [] });
  const pool = await startPool(world, { worker, workers });
  const step = (): void => {
    nudge();
    pool.run(separate);
  };
  return { step, checksum: () => checksum(...Object.values(world.columns(Crowd))) };
}

export function matrices(count: number): Workload {
  const { world, units } = sceneOf(count);
  const array = kernelArray(world, Float32Array, 16 * count);
  const place = kernel(byDepth(units, ChildOf), {}, (row) => {
    const [local, parent] = [row(Position), row.via(ChildOf)(Global)];
    const [c, s] = [row(Unit).heading.cos(), row(Unit).heading.sin()];
    const { x, y, cos, sin } = row(Global);
    x.assign(parent.x.add(local.x.mul(parent.cos)).sub(local.y.mul(parent.sin)));
    y.assign(parent.y.add(local.x.mul(parent.sin)).add(local.y.mul(parent.cos)));
    cos.assign(parent.cos.mul(c).sub(parent.sin.mul(s)));
    sin.assign(parent.sin.mul(c).add(parent.cos.mul(s)));
    row.pack(array, [cos, sin, 0, 0, sin.neg(), cos, 0, 0, 0, 0, 1, 0, x, y, 0, 1]);
  });
  return { step: () => place.run(), checksum: () => checksumOf(array) };
}

export function within(count: number): Workload {
  const { world, units, nudge } = sceneOf(count);
  const cells = grid(units, Position, ['x', 'y'], { cell: RADIUS });
  const { x, y } = world.columns(Position);
  const point = new Float32Array(2);
  let found = 0;
  const step = (): void => {
    nudge();
    const search = cells.update();
    const { slots } = units.matches();
    found = 0;
    for (let k = 0; k < count; k++) {
      point[0] = x[slots[k]];
      point[1] = y[slots[k]];
      found += search.within(point, RADIUS).count;
    }
  };
  return { step, checksum: () => found };
}
