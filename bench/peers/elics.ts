/** elics, with its checks off and its columns written directly, by entity index. */
import { type Component, ComponentRegistry, createComponent, type Entity, type Query, Types, World } from 'elics';
import type { Workload } from '../harness/timing.js';
import {
  CYCLING,
  DATA,
  DT,
  FRAGMENTED,
  hooksWorkload,
  type Layout,
  PACKED,
  populate,
  SIMPLE,
  startValue,
  swap,
  watcherMatches,
  weighted,
  Z,
} from '../scenarios/core.js';
import {
  CAST,
  CAST_ENTITIES,
  callbackFor,
  mapFields,
  type NumberKind,
  RESIDENTS,
  sampleValues,
} from '../scenarios/warm-up.js';

/** elics has no unsigned kinds. */
const TYPES = {
  f32: Types.Float32,
  f64: Types.Float64,
  i8: Types.Int8,
  u8: Types.Int8,
  i16: Types.Int16,
  u16: Types.Int16,
  i32: Types.Int32,
  u32: Types.Int32,
} as const;
type Numbers = Component<Record<string, { type: (typeof TYPES)[NumberKind]; default: number }>>;

function newWorld(entityCapacity: number): World {
  return new World({ entityCapacity, checksOn: false });
}

/** Names must be unique in the process. */
function define(world: World, schema: Readonly<Record<string, NumberKind>> = {}): Numbers {
  const fields = mapFields(schema, (kind) => ({ type: TYPES[kind], default: 0 }));
  const type = createComponent(`Type${ComponentRegistry.getAllComponents().length}`, fields);
  world.registerComponent(type);
  return type;
}

function queryOf(world: World, required: Numbers[], excluded: Numbers[] = []): Query {
  return world.queryManager.registerQuery({ required, excluded });
}

function sumOver(world: World, type: Numbers, field: string): number {
  let sum = 0;
  for (const { index } of queryOf(world, [type]).entities) sum += type.data[field][index];
  return sum;
}

function busyWorld(count: number): World {
  const world = newWorld(count + RESIDENTS);
  for (const schema of CAST) world.createEntity().addComponent(define(world, schema));
  return world;
}

export function warmUp(): object {
  const world = newWorld(CAST_ENTITIES);
  const types = CAST.map((schema) => define(world, schema));
  types.forEach((type, n) => {
    queryOf(world, [type]).subscribe('qualify', callbackFor(n));
    queryOf(world, [type]).subscribe('disqualify', callbackFor(n + 1));
  });
  types.forEach((type, n) => {
    const next = types[(n + 1) % types.length];
    const entities = Array.from({ length: CAST_ENTITIES }, () => world.createEntity().addComponent(next));
    for (const entity of entities) entity.addComponent(type, sampleValues(CAST[n]));
    for (const entity of entities) entity.removeComponent(type);
    for (const entity of entities) entity.destroy();
  });
  return world;
}

function layOut(layout: Layout): {
  world: World;
  types: Numbers[];
  columns: Int32Array[];
  entities: Entity[];
  checksum(): number;
} {
  const world = busyWorld(2 * layout.entities.length);
  const types = Array.from({ length: layout.types }, () => define(world, { value: 'i32' }));
  const entities = layout.entities.map((held, n) => {
    const entity = world.createEntity();
    for (const type of held) entity.addComponent(types[type], { value: startValue(n, type) });
    return entity;
  });
  const columns = types.map((type) => type.data.value as Int32Array);
  return {
    world,
    types,
    columns,
    entities,
    checksum: () => weighted(types.map((type) => sumOver(world, type, 'value'))),
  };
}

export function packed5(): Workload {
  const { world, types, columns, checksum } = layOut(PACKED);
  const [a, b, c, d, e] = columns;
  const [withA, withB, withC, withD, withE] = types.map((type) => queryOf(world, [type]).entities);
  const step = (): void => {
    for (const { index } of withA) a[index] *= 2;
    for (const { index } of withB) b[index] *= 2;
    for (const { index } of withC) c[index] *= 2;
    for (const { index } of withD) d[index] *= 2;
    for (const { index } of withE) e[index] *= 2;
  };
  return { step, checksum };
}

export function simpleIter(): Workload {
  const { world, types, columns, checksum } = layOut(SIMPLE);
  const [A, B, C, D, E] = types;
  const [a, b, c, d, e] = columns;
  const [withAB, withCD, withCE] = [queryOf(world, [A, B]), queryOf(world, [C, D]), queryOf(world, [C, E])];
  const step = (): void => {
    for (const { index } of withAB.entities) swap(a, b, index);
    for (const { index } of withCD.entities) swap(c, d, index);
    for (const { index } of withCE.entities) swap(c, e, index);
  };
  return { step, checksum };
}

export function fragIter(): Workload {
  const { world, types, columns, checksum } = layOut(FRAGMENTED);
  const [data, z] = [columns[DATA], columns[Z]];
  const [withData, withZ] = [DATA, Z].map((type) => queryOf(world, [types[type]]).entities);
  const step = (): void => {
    for (const { index } of withData) data[index] *= 2;
    for (const { index } of withZ) z[index] *= 2;
  };
  return { step, checksum };
}

function bodiesFor(count: number): { world: World; Position: Numbers; Velocity: Numbers; movers: Set<Entity> } {
  const world = busyWorld(count);
  const [Position, Velocity] = [define(world, { x: 'f32', y: 'f32' }), define(world, { x: 'f32', y: 'f32' })];
  return { world, Position, Velocity, movers: queryOf(world, [Position, Velocity]).entities };
}

export function move(count: number, churned: boolean): Workload {
  const { world, Position, Velocity, movers } = bodiesFor(count);
  const [{ x, y }, { x: vx, y: vy }] = [Position.data, Velocity.data];
  populate<Entity>(count, churned, {
    spawn(body, moving) {
      const entity = world.createEntity().addComponent(Position, { x: body.x, y: body.y });
      return moving ? entity.addComponent(Velocity, { x: body.vx, y: body.vy }) : entity;
    },
    despawn: (entity) => entity.destroy(),
  });
  const dt = DT;
  const step = (): void => {
    for (const { index } of movers) {
      x[index] += vx[index] * dt;
      y[index] += vy[index] * dt;
    }
  };
  const checksum = (): number =>
    weighted([sumOver(world, Position, 'x'), sumOver(world, Position, 'y'), queryOf(world, [Position]).entities.size]);
  return { step, checksum };
}

export function entityCycle(): Workload {
  const { world, types, columns } = layOut(CYCLING);
  const B = types[1];
  const [a, b] = columns;
  const [withA, withB] = types.map((type) => queryOf(world, [type]).entities);
  const spawned = { value: 0 };
  let total = 0;
  const step = (): void => {
    for (const { index } of withA) {
      spawned.value = a[index];
      world.createEntity().addComponent(B, spawned);
    }
    for (const entity of withB) {
      total = (total + b[entity.index]) | 0;
      entity.destroy();
    }
  };
  return { step, checksum: () => weighted([total, withB.size]) };
}

export function addRemove(watcherCount: number): Workload {
  const { world, types } = layOut(CYCLING);
  const B = define(world);
  const [withA, withB] = [types[0], B].map((type) => queryOf(world, [type]).entities);
  const tags = Array.from({ length: watcherCount }, () => define(world));
  const holder = world.createEntity();
  for (const tag of tags) holder.addComponent(tag);
  const watchers = tags.map((tag, k) => (watcherMatches(k) ? queryOf(world, [B], [tag]) : queryOf(world, [B, tag])));
  const noValues = {};
  let total = 0;
  const countAll = (): void => {
    total = (total + withB.size) | 0;
    for (const watcher of watchers) total = (total + watcher.entities.size) | 0;
  };
  const step = (): void => {
    for (const entity of withA) entity.addComponent(B, noValues);
    countAll();
    for (const entity of withB) entity.removeComponent(B);
    countAll();
  };
  return { step, checksum: () => total };
}

export function hooksCycle(): Workload {
  const { world, types, entities } = layOut(CYCLING);
  const B = types[1];
  const inserted = { value: 0 };
  let added = 0;
  let removed = 0;
  queryOf(world, [B]).subscribe('qualify', () => void added++);
  queryOf(world, [B]).subscribe('disqualify', () => void removed++);
  const add = (): void => {
    for (let k = 0; k < entities.length; k++) {
      inserted.value = k;
      entities[k].addComponent(B, inserted);
    }
  };
  const remove = (): void => {
    for (const entity of entities) entity.removeComponent(B);
  };
  return hooksWorkload(add, remove, () => [added, removed, sumOver(world, B, 'value')]);
}

export function spawnDespawn(count: number): Workload {
  const { world, Position, Velocity, movers } = bodiesFor(count);
  const [{ x, y }, { x: vx, y: vy }] = [Position.data, Velocity.data];
  const position = { x: 0.5, y: 1.5 };
  const velocity = { x: 0.25, y: 0.5 };
  let total = 0;
  const step = (): void => {
    for (let k = 0; k < count; k++) {
      position.x = k * 0.5;
      velocity.y = k & 7;
      world.createEntity().addComponent(Position, position).addComponent(Velocity, velocity);
    }
    let sum = 0;
    for (const { index } of movers) sum += x[index] + y[index] + vx[index] + vy[index];
    total += sum;
    for (const entity of movers) entity.destroy();
  };
  return { step, checksum: () => weighted([total, movers.size]) };
}
