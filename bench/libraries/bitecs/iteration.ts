import { commitRemovals, registerQuery } from 'bitecs';
import type { Workload } from '../../harness/timing.js';
import { DT, populate } from '../../scenarios/core.js';
import { type Bodies, bodiesFor, positionChecksum, spawnerFor } from './worlds.js';

/** Make it before the entities, so that its list ages with the world as a game's does. */
export function moveSystem({ world, Position, Velocity }: Bodies, terms: object[] = [Position, Velocity]): () => void {
  const { x, y } = Position;
  const { x: vx, y: vy } = Velocity;
  const ids = registerQuery(world, terms).dense;
  const dt = DT;
  return () => {
    commitRemovals(world);
    for (let k = 0, count = ids.length; k < count; k++) {
      const id = ids[k];
      x[id] += vx[id] * dt;
      y[id] += vy[id] * dt;
    }
  };
}

export function move(count: number, churned: boolean): Workload {
  const bodies = bodiesFor(count);
  const step = moveSystem(bodies);
  populate(count, churned, spawnerFor(bodies));
  return { step, checksum: () => positionChecksum(bodies) };
}
