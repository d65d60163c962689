import {
  bundle,
  type Commands,
  component,
  draft,
  type Entity,
  i32,
  type Matches,
  Without,
  type World,
} from 'hookwright';
import type { Workload } from '../../harness/timing.js';
import { CYCLING, hooksWorkload, watcherMatches, weighted } from '../../scenarios/core.js';
import { layOut, Position, sumOver, Velocity, worldFor } from './worlds.js';

export function entityCycle(): Workload {
  const { world, types, columns } = layOut(CYCLING);
  const [a, b] = columns;
  const [withA, withB] = types.map((type) => world.query(type));
  const spawned = draft(types[1]);
  let total = 0;
  const spawn = (_: Entity, slot: number): void => {
    spawned.value = a[slot];
    world.spawn(spawned);
  };
  const despawn = (entity: Entity, slot: number): void => {
    total = (total + b[slot]) | 0;
    world.despawn(entity);
  };
  const step = (): void => {
    withA.each(spawn);
    withB.each(despawn);
  };
  return { step, checksum: () => weighted([total, withB.count()]) };
}

export function addRemove(watcherCount: number): Workload {
  const { world, types } = layOut(CYCLING);
  const B = component('B');
  const [withA, withB] = [world.query(types[0]), world.query(B)];
  const tags = Array.from({ length: watcherCount }, (_, k) => component(`Tag${k}`));
  world.spawn(...tags);
  const watchers = tags.map((tag, k) => world.query(B, watcherMatches(k) ? Without(tag) : tag));
  let total = 0;
  const countAll = (): void => {
    total = (total + withB.matches().count) | 0;
    for (let k = 0; k < watchers.length; k++) total = (total + watchers[k].matches().count) | 0;
  };
  const add = (entity: Entity): void => world.insert(entity, B);
  const remove = (entity: Entity): void => world.remove(entity, B);
  const step = (): void => {
    withA.each(add);
    countAll();
    withB.each(remove);
    countAll();
  };
  return { step, checksum: () => total };
}

/** Makes the changes through what `route` picks: the world itself, or its commands. */
export function hooksCycleVia(route: (world: World) => Pick<Commands, 'insert' | 'remove'>): Workload {
  const { world, entities } = layOut(CYCLING);
  const via = route(world);
  let added = 0;
  let removed = 0;
  const B = component('B', { value: i32 }, { onAdd: () => void added++, onRemove: () => void removed++ });
  const inserted = draft(B);
  const add = (): void => {
    for (let k = 0; k < entities.length; k++) {
      inserted.value = k;
      via.insert(entities[k], inserted);
    }
    world.flush();
  };
  const remove = (): void => {
    for (let k = 0; k < entities.length; k++) via.remove(entities[k], B);
    world.flush();
  };
  return hooksWorkload(add, remove, () => [added, removed, sumOver(world.query(B), world.columns(B).value)]);
}

export function hooksCycle(): Workload {
  return hooksCycleVia((world) => world);
}

/** Sums all four fields of the entities that have them. */
export function bodySummer(world: World): () => number {
  const { x, y } = world.columns(Position);
  const { x: vx, y: vy } = world.columns(Velocity);
  const bodies = world.query(Position, Velocity);
  // Apart from `matches`: with so few calls, a loop that shares its function can be left in on-stack code for good.
  const sumOf = (slots: Matches['slots'], count: number): number => {
    let sum = 0;
    for (let k = 0; k < count; k++) {
      const slot = slots[k];
      sum += x[slot] + y[slot] + vx[slot] + vy[slot];
    }
    return sum;
  };
  return () => {
    const { slots, count } = bodies.matches();
    return sumOf(slots, count);
  };
}

export function spawnDespawn(count: number): Workload {
  const world = worldFor(count);
  const position = draft(Position);
  const velocity = draft(Velocity);
  const body = bundle(position, velocity);
  const bodies = world.query(Position, Velocity);
  const sum = bodySummer(world);
  let total = 0;
  const spawnAll = (): void => {
    for (let k = 0; k < count; k++) {
      position.x = k * 0.5;
      position.y = 1.5;
      velocity.x = 0.25;
      velocity.y = k & 7;
      world.spawn(body);
    }
  };
  const despawn = (entity: Entity): void => void world.despawn(entity);
  const step = (): void => {
    spawnAll();
    total += sum();
    bodies.each(despawn);
  };
  return { step, checksum: () => weighted([total, bodies.count()]) };
}
