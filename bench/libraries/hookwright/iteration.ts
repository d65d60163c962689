import type { World } from 'hookwright';
import type { Workload } from '../../harness/timing.js';
import { DT } from '../../scenarios/core.js';
import { movingWorld, Position, positionChecksum, Velocity } from './worlds.js';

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
