/** koota, with cached queries and its stores written directly. Its columns are plain arrays. */
import { createQuery, createWorld, type Entity, getStore, Not, type Trait, trait, type World } from 'koota';
import type { Workload } from '../harness/timing.js';
import {
  CYCLING,
  DT,
  hooksWorkload,
  type Layout,
  populate,
  startValue,
  watcherMatches,
  weighted,
} from '../scenarios/core.js';
import { CAST, CAST_ENTITIES, callbackFor, sampleValues } from '../scenarios/warm-up.js';

type Valued = Trait<{ value: number }>;
const castTypes: Trait[] = CAST.map((schema) =>
  Object.keys(schema).length > 0 ? trait(sampleValues(schema)) : trait(),
);
export const Position = trait({ x: 0, y: 0 });
export const Velocity = trait({ x: 0, y: 0 });
/** What `entity.id()` does, without the call through `Number.prototype`. */
const ID_MASK = 2 ** 20 - 1;

function sumOver(world: World, type: Trait, column: number[]): number {
  return world.query(type).reduce((sum, entity) => sum + column[entity & ID_MASK], 0);
}

/** A store exists once the world has met its trait. */
function storeOf<T extends Trait>(world: World, type: T): ReturnType<typeof getStore<T>> {
  world.spawn(type).destroy();
  return getStore(world, type);
}

export function busyWorld(): World {
  const world = createWorld();
  for (const type of castTypes) world.spawn(type);
  return world;
}

export function warmUp(): object {
  const world = createWorld();
  const types = castTypes;
  types.forEach((type, n) => {
    world.onAdd(type, callbackFor(n));
    world.onRemove(type, callbackFor(n + 1));
  });
  types.forEach((type, n) => {
    const entities = Array.from({ length: CAST_ENTITIES }, () => world.spawn(types[(n + 1) % types.length]));
    for (const entity of entities) entity.add(type);
    world.query(type);
    if (n % 5 > 0) for (const entity of entities) entity.set(type, { ...entity.get(type) });
    for (const entity of entities) entity.has(type);
    for (const entity of entities) entity.remove(type);
    for (const entity of entities) entity.destroy();
  });
  return world;
}

function layOut(layout: Layout): { world: World; types: Valued[]; columns: number[][]; entities: Entity[] } {
  const world = busyWorld();
  const types = Array.from({ length: layout.types }, () => trait({ value: 0 }));
  const columns = types.map((type) => storeOf(world, type).value);
  const entities = layout.entities.map((held, n) =>
    world.spawn(...held.map((type) => types[type]({ value: startValue(n, type) }))),
  );
  return { world, types, columns, entities };
}

export function move(count: number, churned: boolean): Workload {
  const world = busyWorld();
  const [{ x, y }, { x: vx, y: vy }] = [storeOf(world, Position), storeOf(world, Velocity)];
  const movers = createQuery(Position, Velocity);
  world.query(movers);
  populate<Entity>(count, churned, {
    spawn(body, moving) {
      const position = Position({ x: body.x, y: body.y });
      return moving ? world.spawn(position, Velocity({ x: body.vx, y: body.vy })) : world.spawn(position);
    },
    despawn: (entity) => entity.destroy(),
    flush: () => void world.query(movers),
  });
  const dt = DT;
  const step = (): void => {
    for (let k = 0, found = world.query(movers); k < found.length; k++) {
      const id = found[k] & ID_MASK;
      x[id] += vx[id] * dt;
      y[id] += vy[id] * dt;
    }
  };
  const checksum = (): number =>
    weighted([sumOver(world, Position, x), sumOver(world, Position, y), world.query(Position).length]);
  return { step, checksum };
}

export function entityCycle(): Workload {
  const { world, types, columns } = layOut(CYCLING);
  const B = types[1];
  const [a, b] = columns;
  const [withA, withB] = types.map((type) => createQuery(type));
  let total = 0;
  const step = (): void => {
    for (const entity of world.query(withA)) b[world.spawn(B) & ID_MASK] = a[entity & ID_MASK];
    for (const entity of world.query(withB)) {
      total = (total + b[entity & ID_MASK]) | 0;
      entity.destroy();
    }
  };
  return { step, checksum: () => weighted([total, world.query(withB).length]) };
}

export function addRemove(watcherCount: number): Workload {
  const { world, types } = layOut(CYCLING);
  const B = trait();
  const [withA, withB] = [createQuery(types[0]), createQuery(B)];
  const tags = Array.from({ length: watcherCount }, () => trait());
  world.spawn(...tags);
  const watchers = tags.map((tag, k) => createQuery(B, watcherMatches(k) ? Not(tag) : tag));
  let total = 0;
  const countAll = (): void => {
    total = (total + world.query(withB).length) | 0;
    for (const watcher of watchers) total = (total + world.query(watcher).length) | 0;
  };
  const step = (): void => {
    for (const entity of world.query(withA)) entity.add(B);
    countAll();
    for (const entity of world.query(withB)) entity.remove(B);
    countAll();
  };
  return { step, checksum: () => total };
}

export function hooksCycle(): Workload {
  const { world, types, columns, entities } = layOut(CYCLING);
  const [B, b] = [types[1], columns[1]];
  let added = 0;
  let removed = 0;
  world.onAdd(B, () => void added++);
  world.onRemove(B, () => void removed++);
  const add = (): void => {
    for (let k = 0; k < entities.length; k++) {
      entities[k].add(B);
      b[entities[k] & ID_MASK] = k;
    }
  };
  const remove = (): void => {
    for (const entity of entities) entity.remove(B);
  };
  // Without a query, which koota would then have to keep up to date.
  const sum = (): number => entities.reduce((total, entity) => total + (entity.get(B)?.value ?? 0), 0);
  return hooksWorkload(add, remove, () => [added, removed, sum()]);
}

export function spawnDespawn(count: number): Workload {
  const world = busyWorld();
  const [{ x, y }, { x: vx, y: vy }] = [storeOf(world, Position), storeOf(world, Velocity)];
  const bodies = createQuery(Position, Velocity);
  let total = 0;
  const step = (): void => {
    for (let k = 0; k < count; k++) {
      const id = world.spawn(Position, Velocity) & ID_MASK;
      x[id] = k * 0.5;
      y[id] = 1.5;
      vx[id] = 0.25;
      vy[id] = k & 7;
    }
    const found = world.query(bodies);
    let sum = 0;
    for (const entity of found) {
      const id = entity & ID_MASK;
      sum += x[id] + y[id] + vx[id] + vy[id];
    }
    total += sum;
    for (const entity of found) entity.destroy();
    // Applies the removals.
    world.query(bodies);
  };
  return { step, checksum: () => weighted([total, world.query(bodies).length]) };
}
