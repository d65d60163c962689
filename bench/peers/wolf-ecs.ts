/** wolf-ecs, with the manual loops over archetypes that its README gives as the fast way. */
import { all, ECS, not, types } from 'wolf-ecs';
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
import { CAST, CAST_ENTITIES, mapFields, RESIDENTS } from '../scenarios/warm-up.js';

type Archetypes = ReturnType<ECS['createQuery']>['a'];

function every(ecs: ECS, ...terms: Parameters<typeof all>): Archetypes {
  return ecs.createQuery(all(...terms)).a;
}

function countOf(archetypes: Archetypes): number {
  let count = 0;
  for (const { entities } of archetypes) count += entities.length;
  return count;
}

function sumOver(archetypes: Archetypes, column: ArrayLike<number>): number {
  return archetypes.reduce((sum, { entities }) => sum + sumAt(column, entities, entities.length), 0);
}

/** Every component must be defined before the first entity, so `define` adds the scenario's. */
function busyWorld<Defined>(count: number, define: (ecs: ECS) => Defined): [ECS, Defined] {
  const ecs = new ECS(count + RESIDENTS);
  const cast = CAST.map((schema) => ecs.defineComponent(mapFields(schema, (kind) => types[kind])));
  const defined = define(ecs);
  for (const type of cast) ecs.addComponent(ecs.createEntity(), type);
  return [ecs, defined];
}

export function warmUp(): object {
  const ecs = new ECS(CAST_ENTITIES);
  const cast = CAST.map((schema) => ecs.defineComponent(mapFields(schema, (kind) => types[kind])));
  cast.forEach((type, n) => {
    const holders = every(ecs, type);
    const ids = Array.from({ length: CAST_ENTITIES }, () => ecs.createEntity());
    for (const id of ids) ecs.addComponent(id, cast[(n + 1) % cast.length]).addComponent(id, type);
    countOf(holders);
    for (const id of ids) ecs.removeComponent(id, type);
    for (const id of ids) ecs.destroyEntity(id);
  });
  return ecs;
}

/** Straight after the cast. wolf-ecs's queries never match the last of each 32 components, so those are passed over. */
function defineMany<Type>(count: number, define: () => Type): Type[] {
  const defined: Type[] = [];
  for (let id = CAST.length; defined.length < count; id++) {
    const type = define();
    if (id % 32 !== 31) defined.push(type);
  }
  return defined;
}

function layOut(
  layout: Layout,
  tagCount = 0,
): {
  ecs: ECS;
  cast: { value: Int32Array<ArrayBuffer> }[];
  tags: Parameters<ECS['addComponent']>[1][];
  columns: Int32Array[];
  holders: Archetypes[];
  checksum(): number;
} {
  const [ecs, { cast, tags }] = busyWorld(2 * layout.entities.length, (ecs) => ({
    cast: defineMany(layout.types, () => ecs.defineComponent({ value: types.i32 })),
    tags: Array.from({ length: tagCount }, () => ecs.defineComponent()),
  }));
  const columns = cast.map((type) => type.value);
  const holders = cast.map((type) => every(ecs, type));
  layout.entities.forEach((held, n) => {
    const id = ecs.createEntity();
    for (const type of held) {
      ecs.addComponent(id, cast[type]);
      columns[type][id] = startValue(n, type);
    }
  });
  const checksum = (): number => weighted(columns.map((column, k) => sumOver(holders[k], column)));
  return { ecs, cast, tags, columns, holders, checksum };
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
  const { ecs, cast, columns, checksum } = layOut(SIMPLE);
  const [A, B, C, D, E] = cast;
  const [a, b, c, d, e] = columns;
  const [withAB, withCD, withCE] = [every(ecs, A, B), every(ecs, C, D), every(ecs, C, E)];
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

function defineVector(ecs: ECS): Record<'x' | 'y', Float32Array<ArrayBuffer>> {
  return ecs.defineComponent({ x: types.f32, y: types.f32 });
}

export function move(count: number, churned: boolean): Workload {
  const [ecs, [Position, Velocity]] = busyWorld(count, (ecs) => [defineVector(ecs), defineVector(ecs)]);
  const [{ x, y }, { x: vx, y: vy }] = [Position, Velocity];
  const [placed, movers] = [every(ecs, Position), every(ecs, Position, Velocity)];
  populate<number>(count, churned, {
    spawn(body, moving) {
      const id = ecs.createEntity();
      ecs.addComponent(id, Position);
      if (moving) ecs.addComponent(id, Velocity);
      x[id] = body.x;
      y[id] = body.y;
      vx[id] = body.vx;
      vy[id] = body.vy;
      return id;
    },
    despawn: (id) => ecs.destroyEntity(id),
  });
  const dt = DT;
  const visit = (entities: number[]): void => {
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
  const { ecs, cast, columns, holders } = layOut(CYCLING);
  const B = cast[1];
  const [a, b] = columns;
  const [withA, withB] = holders;
  let total = 0;
  const step = (): void => {
    for (const { entities } of withA) {
      for (let k = entities.length - 1; k >= 0; k--) {
        const id = ecs.createEntity();
        ecs.addComponent(id, B);
        b[id] = a[entities[k]];
      }
    }
    for (const { entities } of withB) {
      for (let k = entities.length - 1; k >= 0; k--) {
        total = (total + b[entities[k]]) | 0;
        ecs.destroyEntity(entities[k]);
      }
    }
  };
  return { step, checksum: () => weighted([total, countOf(withB)]) };
}

export function addRemove(watcherCount: number): Workload {
  const { ecs, cast, tags: defined } = layOut(CYCLING, 1 + watcherCount);
  const [[A], [B, ...tags]] = [cast, defined];
  const holder = ecs.createEntity();
  for (const tag of tags) ecs.addComponent(holder, tag);
  // Entities change archetype at once, so the loop that adds B must not meet them again.
  const [lackingB, withB] = [every(ecs, A, not(B)), every(ecs, B)];
  const watchers = tags.map((tag, k) => every(ecs, B, watcherMatches(k) ? not(tag) : tag));
  let total = 0;
  const countAll = (): void => {
    total = (total + countOf(withB)) | 0;
    for (const watcher of watchers) total = (total + countOf(watcher)) | 0;
  };
  const step = (): void => {
    for (const { entities } of lackingB)
      for (let k = entities.length - 1; k >= 0; k--) ecs.addComponent(entities[k], B);
    countAll();
    for (const { entities } of withB)
      for (let k = entities.length - 1; k >= 0; k--) ecs.removeComponent(entities[k], B);
    countAll();
  };
  return { step, checksum: () => total };
}

export function spawnDespawn(count: number): Workload {
  const [ecs, [Position, Velocity]] = busyWorld(count, (ecs) => [defineVector(ecs), defineVector(ecs)]);
  const [{ x, y }, { x: vx, y: vy }] = [Position, Velocity];
  const bodies = every(ecs, Position, Velocity);
  let total = 0;
  const step = (): void => {
    for (let k = 0; k < count; k++) {
      const id = ecs.createEntity();
      ecs.addComponent(id, Position);
      ecs.addComponent(id, Velocity);
      x[id] = k * 0.5;
      y[id] = 1.5;
      vx[id] = 0.25;
      vy[id] = k & 7;
    }
    let sum = 0;
    for (const { entities } of bodies) {
      for (let k = entities.length - 1; k >= 0; k--) {
        const id = entities[k];
        sum += x[id] + y[id] + vx[id] + vy[id];
      }
    }
    total += sum;
    for (const { entities } of bodies) for (let k = entities.length - 1; k >= 0; k--) ecs.destroyEntity(entities[k]);
  };
  return { step, checksum: () => weighted([total, countOf(bodies)]) };
}
