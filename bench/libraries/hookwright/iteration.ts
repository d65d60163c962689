import type { World } from 'hookwright';
import type { Workload } from '../../harness/timing.js';
import { DATA, DT, FRAGMENTED, PACKED, SIMPLE, swap, Z } from '../../scenarios/core.js';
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

export function simpleIter(): Workload {
  const { world, types, columns, checksum } = layOut(SIMPLE);
  const [A, B, C, D, E] = types;
  const [a, b, c, d, e] = columns;
  const [withAB, withCD, withCE] = [world.query(A, B), world.query(C, D), world.query(C, E)];
  const step = (): void => {
    for (let k = 0, { slots, count } = withAB.matches(); k < count; k++) swap(a, b, slots[k]);
    for (let k = 0, { slots, count } = withCD.matches(); k < count; k++) swap(c, d, slots[k]);
    for (let k = 0, { slots, count } = withCE.matches(); k < count; k++) swap(c, e, slots[k]);
  };
  return { step, checksum };
}

export function fragIter(): Workload {
  const { world, types, columns, checksum } = layOut(FRAGMENTED);
  const [data, z] = [columns[DATA], columns[Z]];
  const [withData, withZ] = [world.query(types[DATA]), world.query(types[Z])];
  const step = (): void => {
    for (let k = 0, { slots, count } = withData.matches(); k < count; k++) data[slots[k]] *= 2;
    for (let k = 0, { slots, count } = withZ.matches(); k < count; k++) z[slots[k]] *= 2;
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
