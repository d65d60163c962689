import { component, type Entity, f32, type World } from 'hookwright';
import type { Workload } from '../../harness/timing.js';
import { nthBody } from '../../scenarios/core.js';
import { ACTORS, OTHER_FIELDS, summing } from '../../scenarios/everyday.js';
import { Position, positionChecksum, spawnerFor, Velocity, worldFor } from './worlds.js';

export function actors(): { world: World; entities: Entity[] } {
  const world = worldFor(ACTORS);
  const spawner = spawnerFor(world);
  return { world, entities: Array.from({ length: ACTORS }, (_, n) => spawner.spawn(nthBody(n), n % 2 === 0)) };
}

export function get(): Workload {
  const { world, entities } = actors();
  return summing((total) => () => {
    for (let k = 0; k < entities.length; k++) {
      const { x, y } = world.get(entities[k], Position);
      total[0] += x + y;
    }
  });
}

export function set(): Workload {
  const { world, entities } = actors();
  const step = (): void => {
    for (let k = 0; k < entities.length; k++) world.set(entities[k], Position, { x: k * 0.5, y: 1.5 });
  };
  return { step, checksum: () => positionChecksum(world) };
}

export function setOne(): Workload {
  const { world, entities } = actors();
  for (const [first, second] of OTHER_FIELDS) {
    const type = component(first, { [first]: f32, [second]: f32 });
    for (const entity of entities) world.insert(entity, type);
    for (const entity of entities) world.set(entity, type, { [second]: 0.5 });
  }
  const step = (): void => {
    for (let k = 0; k < entities.length; k++) world.set(entities[k], Position, { y: k * 0.5 });
  };
  return { step, checksum: () => positionChecksum(world) };
}

export function has(): Workload {
  const { world, entities } = actors();
  return summing((total) => () => {
    let count = 0;
    for (let k = 0; k < entities.length; k++) if (world.has(entities[k], Velocity)) count++;
    total[0] += count;
  });
}

export function forOf(): Workload {
  const { world, entities } = actors();
  const placed = world.query(Position);
  const [player] = entities;
  return summing((total) => () => {
    let others = 0;
    for (const entity of placed) if (entity !== player) others++;
    total[0] += others;
  });
}
