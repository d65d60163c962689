/** koota's methods on entities, and a cached query. */
import { createQuery, type Entity, trait, type World } from 'koota';
import type { Workload } from '../harness/timing.js';
import { nthBody, weighted } from '../scenarios/core.js';
import { ACTORS, OTHER_FIELDS, summing } from '../scenarios/everyday.js';
import { busyWorld, Position, Velocity } from './koota.js';

export { warmUp } from './koota.js';

type Point = { x: number; y: number };

function actors(): { world: World; entities: Entity[] } {
  const world = busyWorld();
  const entities = Array.from({ length: ACTORS }, (_, n) => {
    const { x, y, vx, vy } = nthBody(n);
    return world.spawn(Position({ x, y }), ...(n % 2 === 0 ? [Velocity({ x: vx, y: vy })] : []));
  });
  return { world, entities };
}

function positionChecksum(entities: Entity[]): number {
  const sum = (axis: keyof Point): number =>
    entities.reduce((total, entity) => total + (entity.get(Position) as Point)[axis], 0);
  return weighted([sum('x'), sum('y'), entities.length]);
}

export function get(): Workload {
  const { entities } = actors();
  return summing((total) => () => {
    for (let k = 0; k < entities.length; k++) {
      const { x, y } = entities[k].get(Position) as Point;
      total[0] += x + y;
    }
  });
}

export function set(): Workload {
  const { entities } = actors();
  const step = (): void => {
    for (let k = 0; k < entities.length; k++) entities[k].set(Position, { x: k * 0.5, y: 1.5 });
  };
  return { step, checksum: () => positionChecksum(entities) };
}

export function setOne(): Workload {
  const { entities } = actors();
  for (const [first, second] of OTHER_FIELDS) {
    const type = trait({ [first]: 0, [second]: 0 });
    for (const entity of entities) entity.add(type);
    for (const entity of entities) entity.set(type, { [second]: 0.5 });
  }
  const step = (): void => {
    for (let k = 0; k < entities.length; k++) entities[k].set(Position, { y: k * 0.5 });
  };
  return { step, checksum: () => positionChecksum(entities) };
}

export function has(): Workload {
  const { entities } = actors();
  return summing((total) => () => {
    let count = 0;
    for (let k = 0; k < entities.length; k++) if (entities[k].has(Velocity)) count++;
    total[0] += count;
  });
}

export function forOf(): Workload {
  const { world, entities } = actors();
  const placed = createQuery(Position);
  const [player] = entities;
  return summing((total) => () => {
    let others = 0;
    for (const entity of world.query(placed)) if (entity !== player) others++;
    total[0] += others;
  });
}
