import type { World } from 'hookwright';
import type { Workload } from '../../harness/timing.js';
import { DT, PACKED } from '../../scenarios/core.js';
import { layOut, movingWorld, Position, positionChecksum, Velocity } from './worlds.js';

export function packed5(): Workload {
  const { world, types, columns, checksum } = layOut(PACKED);
  const [a, b, c, d, e] = columns;
  const [withA, withB, withC, withD, withE] = types.map((type) => world.query(type));
  const step = (): void => {
    for (let k = 0, { slots, count } = withA.matches(); k < count; k++) a[slots[k]] *= 2;
    for (let k = 0, { slots, count } = withB.matches(); k < count; k++) b[slots[k]] *= 2;
    for (let k = 0, { slots, count } = withC.matches(); k < count; k++) c[slots[k]] *= 2;
    for (let k = 0, { slots, count } = withD.matches(); k < count; k++) d[slots[k]] *= 2;
    for (let k = 0, { slots, count } = withE.matches(); k < count; k++) e[slots[k]] *= 2;
  };
  return { step, checksum };
}

export function moveSystem(world: World, query = world.query(Position, Velocity)): () => void {
  const { x, y } = world.columns(Position);
  const { x: vx, y: vy } = world.columns(Velocity);
  const dt = DT;
  return () => {
    const { slots, count } = query.matches();
    for (let k = 0; k < count; k++) {
      const slot = slots[k];
      x[slot] += vx[slot] * dt;
      y[slot] += vy[slot] * dt;
    }
  };
}

export function move(count: number, churned: boolean): Workload {
  const world = movingWorld(count, churned);
  return { step: moveSystem(world), checksum: () => positionChecksum(world) };
}
