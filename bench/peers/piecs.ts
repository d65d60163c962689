/** piecs has no storage, so the columns are typed arrays of our own. Entities come from prefabricated archetypes. */
import { buildQuery, createArchetypeSystem, type Query, type QueryBuilder, World } from 'piecs';
import type { Workload } from '../harness/timing.js';
import { CYCLING, DT, type Layout, populate, startValue, sumAt, watcherMatches, weighted } from '../scenarios/core.js';
import { CAST, CAST_ENTITIES, RESIDENTS } from '../scenarios/warm-up.js';

type Archetypes = Query['archetypes'];

function newWorld(): World {
  const world = new World();
  world.initialize();
  return world;
}

/** piecs can lose a component at either end of a word of 32, so those are passed over. */
function define(world: World): number {
  const id = world.createComponentId();
  return (id + 1) % 32 <= 1 ? define(world) : id;
}

function busyWorld(): World {
  const world = newWorld();
  for (const _ of CAST) world.createEntity(world.prefabricate([define(world)]));
  return world;
}

/** A query is kept up to date only while a system holds it. */
function watch(world: World, build: (builder: QueryBuilder) => QueryBuilder): Archetypes {
  const query = buildQuery(build);
  world.registerSystem(createArchetypeSystem(() => {}, query));
  return query.archetypes;
}

function every(world: World, ...types: number[]): Archetypes {
  return watch(world, (builder) => builder.every(...types));
}

export function countOf(archetypes: Archetypes): number {
  let count = 0;
  for (const { entities } of archetypes) count += entities.length;
  return count;
}

function sumOver(archetypes: Archetypes, column: ArrayLike<number>): number {
  return archetypes.reduce((sum, { entities }) => sum + sumAt(column, entities, entities.length), 0);
}

export function warmUp(): object {
  const world = newWorld();
  const types = CAST.map(() => define(world));
  for (const [n, type] of types.entries()) {
    const holders = every(world, type);
    const prefab = world.prefabricate([types[(n + 1) % types.length]]);
    const ids = Array.from({ length: CAST_ENTITIES }, () => world.createEntity(prefab));
    for (const id of ids) world.addComponent(id, type);
    countOf(holders);
    for (const id of ids) world.removeComponent(id, type);
    for (const id of ids) world.deleteEntity(id);
  }
  return world;
}

function layOut(layout: Layout): { world: World; types: number[]; columns: Int32Array[]; holders: Archetypes[] } {
  const world = busyWorld();
  const types = Array.from({ length: layout.types }, () => define(world));
  const holders = types.map((type) => every(world, type));
  const columns = holders.map(() => new Int32Array(2 * layout.entities.length + RESIDENTS));
  layout.entities.forEach((held, n) => {
    const id = world.createEntity(world.prefabricate(held.map((type) => types[type])));
    for (const type of held) columns[type][id] = startValue(n, type);
  });
  return { world, types, columns, holders };
}

export function move(count: number, churned: boolean): Workload {
  const world = busyWorld();
  const [Position, Velocity] = [define(world), define(world)];
  const [x, y, vx, vy] = Array.from({ length: 4 }, () => new Float32Array(count + RESIDENTS));
  const [placed, movers] = [every(world, Position), every(world, Position, Velocity)];
  const [still, mobile] = [world.prefabricate([Position]), world.prefabricate([Position, Velocity])];
  populate<number>(count, churned, {
    spawn(body, moving) {
      const id = world.createEntity(moving ? mobile : still);
      x[id] = body.x;
      y[id] = body.y;
      vx[id] = body.vx;
      vy[id] = body.vy;
      return id;
    },
    despawn: (id) => world.deleteEntity(id),
  });
  const dt = DT;
  const visit = (entities: ArrayLike<number>): void => {
    for (let k = 0, n = entities.length; k < n; k++) {
      const id = entities[k];
      x[id] += vx[id] * dt;
      y[id] += vy[id] * dt;
    }
  };
  const step = (): void => {
    for (const { entities } of movers) visit(entities);
  };
  return { step, checksum: () => weighted([sumOver(placed, x), sumOver(placed, y), countOf(placed)]) };
}

export function entityCycle(): Workload {
  const { world, types, columns, holders } = layOut(CYCLING);
  const [a, b] = columns;
  const [withA, withB] = holders;
  const prefab = world.prefabricate([types[1]]);
  let total = 0;
  const step = (): void => {
    for (const { entities } of withA) {
      for (let k = 0, n = entities.length; k < n; k++) b[world.createEntity(prefab)] = a[entities[k]];
    }
    for (const { entities } of withB) {
      for (let k = entities.length - 1; k >= 0; k--) {
        total = (total + b[entities[k]]) | 0;
        world.deleteEntity(entities[k]);
      }
    }
  };
  return { step, checksum: () => weighted([total, countOf(withB)]) };
}

export function addRemove(watcherCount: number): Workload {
  const { world, types, holders } = layOut(CYCLING);
  const [A, B] = types;
  const withB = holders[1];
  // Entities change archetype at once, so the loop that adds B must not meet them again.
  const lackingB = watch(world, (builder) => builder.every(A).not(B));
  const tags = Array.from({ length: watcherCount }, () => define(world));
  world.createEntity(world.prefabricate(tags));
  const watchers = tags.map((tag, k) =>
    watch(world, (builder) => (watcherMatches(k) ? builder.every(B).not(tag) : builder.every(B, tag))),
  );
  let total = 0;
  const countAll = (): void => {
    total = (total + countOf(withB)) | 0;
    for (const watcher of watchers) total = (total + countOf(watcher)) | 0;
  };
  const step = (): void => {
    for (const { entities } of lackingB)
      for (let k = entities.length - 1; k >= 0; k--) world.addComponent(entities[k], B);
    countAll();
    for (const { entities } of withB)
      for (let k = entities.length - 1; k >= 0; k--) world.removeComponent(entities[k], B);
    countAll();
  };
  return { step, checksum: () => total };
}

interface Bodies {
  readonly world: World;
  readonly prefab: ReturnType<World['prefabricate']>;
  /** x, y, vx and vy. */
  readonly columns: Float32Array[];
  readonly bodies: Archetypes;
  sum(): number;
}

export function bodiesFor(count: number): Bodies {
  const world = busyWorld();
  const types = [define(world), define(world)];
  const columns = Array.from({ length: 4 }, () => new Float32Array(count + RESIDENTS));
  const [x, y, vx, vy] = columns;
  const bodies = every(world, ...types);
  const sum = (): number => {
    let total = 0;
    for (const { entities } of bodies) {
      for (let k = 0, n = entities.length; k < n; k++) {
        const id = entities[k];
        total += x[id] + y[id] + vx[id] + vy[id];
      }
    }
    return total;
  };
  return { world, prefab: world.prefabricate(types), columns, bodies, sum };
}

export function spawnDespawn(count: number): Workload {
  const { world, prefab, columns, bodies, sum } = bodiesFor(count);
  const [x, y, vx, vy] = columns;
  let total = 0;
  const spawnAll = (): void => {
    for (let k = 0; k < count; k++) {
      const id = world.createEntity(prefab);
      x[id] = k * 0.5;
      y[id] = 1.5;
      vx[id] = 0.25;
      vy[id] = k & 7;
    }
  };
  const despawnAll = (): void => {
    for (const { entities } of bodies) for (let k = entities.length - 1; k >= 0; k--) world.deleteEntity(entities[k]);
  };
  const step = (): void => {
    spawnAll();
    total += sum();
    despawnAll();
  };
  return { step, checksum: () => weighted([total, countOf(bodies)]) };
}
