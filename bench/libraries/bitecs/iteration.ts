import { commitRemovals, registerQuery } from 'bitecs';
import type { Workload } from '../../harness/timing.js';
import { DATA, DT, FRAGMENTED, PACKED, populate, SIMPLE, swap, Z } from '../../scenarios/core.js';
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

export function simpleIter(): Workload {
  const { world, types, columns, checksum } = layOut(SIMPLE);
  const [A, B, C, D, E] = types;
  const [a, b, c, d, e] = columns;
  const withAB = registerQuery(world, [A, B]).dense;
  const withCD = registerQuery(world, [C, D]).dense;
  const withCE = registerQuery(world, [C, E]).dense;
  const step = (): void => {
    commitRemovals(world);
    for (let k = 0, count = withAB.length; k < count; k++) swap(a, b, withAB[k]);
    for (let k = 0, count = withCD.length; k < count; k++) swap(c, d, withCD[k]);
    for (let k = 0, count = withCE.length; k < count; k++) swap(c, e, withCE[k]);
  };
  return { step, checksum };
}

export function fragIter(): Workload {
  const { world, types, columns, checksum } = layOut(FRAGMENTED);
  const [data, z] = [columns[DATA], columns[Z]];
  const [withData, withZ] = [DATA, Z].map((type) => registerQuery(world, [types[type]]).dense);
  const step = (): void => {
    commitRemovals(world);
    for (let k = 0, count = withData.length; k < count; k++) data[withData[k]] *= 2;
    for (let k = 0, count = withZ.length; k < count; k++) z[withZ[k]] *= 2;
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
