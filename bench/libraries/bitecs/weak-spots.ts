import { addComponent, addEntity, commitRemovals, query, registerQuery, removeComponent, removeEntity } from 'bitecs';
import type { Workload } from '../../harness/timing.js';
import { inTurn, nthBody, sumAt, weighted } from '../../scenarios/core.js';
import {
  crowd,
  isRare,
  MILLION,
  scatteredWalk,
  TYPE_COUNT,
  TYPED_ENTITIES,
  tagsOfKind,
} from '../../scenarios/weak-spots.js';
import { moveSystem } from './iteration.js';
import { type Bodies, bodiesFor, spawnerFor } from './worlds.js';

/** Reads a query that the workload already has, so that the checksum adds none for bitECS to keep up to date. */
function sumAndCount({ world, Position }: Bodies, terms: object[]): number[] {
  const ids = query(world, terms);
  return [sumAt(Position.x, ids, ids.length), ids.length];
}

export function sparse(): Workload {
  const bodies = bodiesFor(MILLION);
  const { world, Position, Velocity } = bodies;
  const Rare = {};
  const spawner = spawnerFor(bodies);
  const ids = crowd(MILLION, spawner);
  const move = moveSystem(bodies, [Position, Velocity, Rare]);
  for (let n = 0; n < MILLION; n++) if (isRare(n)) addComponent(world, ids[n], Rare);
  const walk = scatteredWalk();
  const replaceOne = (): void => {
    const n = walk();
    removeEntity(world, ids[n]);
    ids[n] = spawner.spawn(nthBody(n), true);
  };
  return {
    step: inTurn([replaceOne, move]),
    checksum: () => weighted(sumAndCount(bodies, [Position, Velocity, Rare])),
  };
}

export function oneChange(iterate: boolean): Workload {
  const bodies = bodiesFor(MILLION);
  const { world, Position, Velocity } = bodies;
  const ids = crowd(MILLION, spawnerFor(bodies));
  const walk = scatteredWalk();
  let total = 0;
  const fetchSystem = (): (() => void) => {
    const movers = registerQuery(world, [Position, Velocity]);
    return () => {
      commitRemovals(world);
      total = (total + movers.dense.length) | 0;
    };
  };
  const read = iterate ? moveSystem(bodies) : fetchSystem();
  const step = (): void => {
    const id = ids[walk()];
    removeComponent(world, id, Velocity);
    read();
    Velocity.x[id] = 0.5;
    Velocity.y[id] = 0.25;
    addComponent(world, id, Velocity);
    read();
  };
  return { step, checksum: () => weighted([total, sumAndCount(bodies, [Position, Velocity])[0]]) };
}

export function manyTypes(): Workload {
  const { world, Position } = bodiesFor(TYPED_ENTITIES);
  const tags = Array.from({ length: TYPE_COUNT }, () => ({}));
  const kinds = tags.map((_, n) => [Position, ...tagsOfKind(n).map((tag) => tags[tag])]);
  const [placed, withFirst] = [Position, tags[0]].map((type) => registerQuery(world, [type]).dense);
  let total = 0;
  const step = (): void => {
    for (let k = 0; k < TYPED_ENTITIES; k++) {
      const id = addEntity(world);
      Position.x[id] = Position.y[id] = 0;
      for (const type of kinds[k % TYPE_COUNT]) addComponent(world, id, type);
    }
    total = (total + placed.length + withFirst.length) | 0;
    for (const id of placed) removeEntity(world, id);
    commitRemovals(world);
  };
  return { step, checksum: () => weighted([total, placed.length, withFirst.length]) };
}
