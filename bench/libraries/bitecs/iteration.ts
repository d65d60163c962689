import { commitRemovals, registerQuery } from 'bitecs';
import type { Workload } from '../../harness/timing.js';
import { DT, PACKED, populate } from '../../scenarios/core.js';
import { type Bodies, bodiesFor, layOut, positionChecksum, spawnerFor } from './worlds.js';

export function packed5(): Workload {
  const { world, types, columns, checksum } = layOut(PACKED);
  const [a, b, c, d, e] = columns;
  const [withA, withB, withC, withD, withE] = types.map((type) => registerQuery(world, [type]).dense);
  const step = (): void => {
    commitRemovals(world);
    for (let k = 0, count = withA.length; k < count; k++) a[withA[k]] *= 2;
    for (let k = 0, count = withB.length; k < count; k++) b[withB[k]] *= 2;
    for (let k = 0, count = withC.length; k < count; k++) c[withC[k]] *= 2;
    for (let k = 0, count = withD.length; k < count; k++) d[withD[k]] *= 2;
    for (let k = 0, count = withE.length; k < count; k++) e[withE[k]] *= 2;
  };
  return { step, checksum };
}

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
