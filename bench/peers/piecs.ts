/** piecs has no storage, so the columns are typed arrays of our own. Entities come from prefabricated archetypes. */
import { buildQuery, createArchetypeSystem, type Query, type QueryBuilder, World } from 'piecs';
import type { Workload } from '../harness/timing.js';
import {
  CYCLING,
  DATA,
  DT,
  FRAGMENTED,
  type Layout,
  PACKED,
  populate,
  SIMPLE,
  startValue,
  sumAt,
  swap,
  watcherMatches,
  weighted,
  Z,
} from '../scenarios/core.js';
import { CAST, CAST_ENTITIES } from '../scenarios/warm-up.js';

type Archetypes = Query['archetypes'];

function newWorld(): World {
  const world = new World();
  world.initialize();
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

function countOf(archetypes: Archetypes): number {
  let count = 0;
  for (const { entities } of archetypes) count += entities.length;
  return count;
}

function sumOver(archetypes: Archetypes, column: ArrayLike<number>): number {
  return archetypes.reduce((sum, { entities }) => sum + sumAt(column, entities, entities.length), 0);
}

export function warmUp(): object {
  const world = newWorld();
  const types = CAST.map(() => world.createComponentId());
  for (const type of types) {
    const holders = every(world, type);
    const prefab = world.prefabricate([(type + 1) % types.length]);
    const ids = Array.from({ length: CAST_ENTITIES }, () => world.createEntity(prefab));
    for (const id of ids) world.addComponent(id, type);
    countOf(holders);
    for (const id of ids) world.removeComponent(id, type);
    for (const id of ids) world.deleteEntity(id);
  }
  return world;
}

/** Component ids count from 0, so a type's index is its id. */
function layOut(layout: Layout): { world: World; columns: Int32Array[]; holders: Archetypes[]; checksum(): number } {
  const world = newWorld();
  const holders = Array.from({ length: layout.types }, () => every(world, world.createComponentId()));
  const columns = holders.map(() => new Int32Array(2 * layout.entities.length));
  layout.entities.forEach((held, n) => {
    const id = world.createEntity(world.prefabricate([...held]));
    for (const type of held) columns[type][id] = startValue(n, type);
  });
  return { world, columns, holders, checksum: () => weighted(columns.map((column, k) => sumOver(holders[k], column))) };
}

export function packed5(): Workload {
  const { columns, holders, checksum } = layOut(PACKED);
  const [a, b, c, d, e] = columns;
  const [withA, withB, withC, withD, withE] = holders;
  const step = (): void => {
    for (const { entities } of withA) for (let k = 0, n = entities.length; k < n; k++) a[entities[k]] *= 2;
    for (const { entities } of withB) for (let k = 0, n = entities.length; k < n; k++) b[entities[k]] *= 2;
    for (const { entities } of withC) for (let k = 0, n = entities.length; k < n; k++) c[entities[k]] *= 2;
    for (const { entities } of withD) for (let k = 0, n = entities.length; k < n; k++) d[entities[k]] *= 2;
    for (const { entities } of withE) for (let k = 0, n = entities.length; k < n; k++) e[entities[k]] *= 2;
  };
  return { step, checksum };
}

export function simpleIter(): Workload {
  const { world, columns, checksum } = layOut(SIMPLE);
  const [a, b, c, d, e] = columns;
  const [withAB, withCD, withCE] = [every(world, 0, 1), every(world, 2, 3), every(world, 2, 4)];
  const step = (): void => {
    for (const { entities } of withAB) for (let k = 0, n = entities.length; k < n; k++) swap(a, b, entities[k]);
    for (const { entities } of withCD) for (let k = 0, n = entities.length; k < n; k++) swap(c, d, entities[k]);
    for (const { entities } of withCE) for (let k = 0, n = entities.length; k < n; k++) swap(c, e, entities[k]);
  };
  return { step, checksum };
}

export function fragIter(): Workload {
  const { columns, holders, checksum } = layOut(FRAGMENTED);
  const [data, z, withData, withZ] = [columns[DATA], columns[Z], holders[DATA], holders[Z]];
  const step = (): void => {
    for (const { entities } of withData) for (let k = 0, n = entities.length; k < n; k++) data[entities[k]] *= 2;
    for (const { entities } of withZ) for (let k = 0, n = entities.length; k < n; k++) z[entities[k]] *= 2;
  };
  return { step, checksum };
}

export function move(count: number, churned: boolean): Workload {
  const world = newWorld();
  const [Position, Velocity] = [world.createComponentId(), world.createComponentId()];
  const [x, y, vx, vy] = Array.from({ length: 4 }, () => new Float32Array(count));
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
  const { world, columns, holders } = layOut(CYCLING);
  const [a, b] = columns;
  const [withA, withB] = holders;
  const prefab = world.prefabricate([1]);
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
  const { world, holders } = layOut(CYCLING);
  const B = 1;
  const withB = holders[B];
  // Entities change archetype at once, so the loop that adds B must not meet them again.
  const lackingB = watch(world, (builder) => builder.every(0).not(B));
  const watchers = Array.from({ length: watcherCount }, (_, k) => {
    const tag = world.createComponentId();
    return watch(world, (builder) => (watcherMatches(k) ? builder.every(B).not(tag) : builder.every(B, tag)));
  });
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

export function spawnDespawn(count: number): Workload {
  const world = newWorld();
  const types = [world.createComponentId(), world.createComponentId()];
  const [x, y, vx, vy] = Array.from({ length: 4 }, () => new Float32Array(count));
  const bodies = every(world, ...types);
  const prefab = world.prefabricate(types);
  let total = 0;
  const step = (): void => {
    for (let k = 0; k < count; k++) {
      const id = world.createEntity(prefab);
      x[id] = k * 0.5;
      y[id] = 1.5;
      vx[id] = 0.25;
      vy[id] = k & 7;
    }
    let sum = 0;
    for (const { entities } of bodies) {
      for (let k = 0, n = entities.length; k < n; k++) {
        const id = entities[k];
        sum += x[id] + y[id] + vx[id] + vy[id];
      }
    }
    total += sum;
    for (const { entities } of bodies) for (let k = entities.length - 1; k >= 0; k--) world.deleteEntity(entities[k]);
  };
  return { step, checksum: () => weighted([total, countOf(bodies)]) };
}
