import { bundle, component, draft, type Entity } from 'hookwright';
import type { Workload } from '../../harness/timing.js';
import { inTurn, nthBody, weighted } from '../../scenarios/core.js';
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
import { Position, spawnerFor, sumOver, Velocity, worldFor } from './worlds.js';

export function sparse(): Workload {
  const world = worldFor(MILLION);
  const Rare = component('Rare');
  const rare = world.query(Position, Velocity, Rare);
  const move = moveSystem(world, rare);
  const spawner = spawnerFor(world);
  const entities = crowd(MILLION, spawner);
  for (let n = 0; n < MILLION; n++) if (isRare(n)) world.insert(entities[n], Rare);
  const walk = scatteredWalk();
  const replaceOne = (): void => {
    const n = walk();
    world.despawn(entities[n]);
    entities[n] = spawner.spawn(nthBody(n), true);
  };
  return {
    step: inTurn([replaceOne, move]),
    checksum: () => weighted([sumOver(rare, world.columns(Position).x), rare.count()]),
  };
}

export function oneChange(iterate: boolean): Workload {
  const world = worldFor(MILLION);
  const movers = world.query(Position, Velocity);
  const entities = crowd(MILLION, spawnerFor(world));
  const velocity = Object.assign(draft(Velocity), { x: 0.5, y: 0.25 });
  const walk = scatteredWalk();
  let total = 0;
  const fetch = (): void => {
    total = (total + movers.matches().count) | 0;
  };
  const read = iterate ? moveSystem(world, movers) : fetch;
  const step = (): void => {
    const entity = entities[walk()];
    world.remove(entity, Velocity);
    read();
    world.insert(entity, velocity);
    read();
  };
  return { step, checksum: () => weighted([total, sumOver(movers, world.columns(Position).x)]) };
}

export function manyTypes(): Workload {
  const world = worldFor(TYPED_ENTITIES);
  const tags = Array.from({ length: TYPE_COUNT }, (_, n) => component(`Tag${n}`));
  const kinds = tags.map((_, n) => bundle(Position, ...tagsOfKind(n).map((tag) => tags[tag])));
  const [placed, withFirst] = [world.query(Position), world.query(tags[0])];
  let total = 0;
  const despawn = (entity: Entity): void => void world.despawn(entity);
  const step = (): void => {
    for (let k = 0; k < TYPED_ENTITIES; k++) world.spawn(kinds[k % TYPE_COUNT]);
    total = (total + placed.count() + withFirst.count()) | 0;
    placed.each(despawn);
  };
  return { step, checksum: () => weighted([total, placed.count(), withFirst.count()]) };
}
