/** oecs, with a plain loop over each archetype's own columns. Value objects are reused. */
import { type ComponentDef, ECS, type EntityID, type Query } from '@oasys/oecs';
import type { Workload } from '../harness/timing.js';
import { CYCLING, DT, type Layout, populate, startValue, watcherMatches, weighted } from '../scenarios/core.js';
import { CAST, CAST_ENTITIES, callbackFor, sampleValues } from '../scenarios/warm-up.js';

type Valued = ComponentDef<{ value: 'i32' }>;
export type Archetype = Query<[]>['archetypes'][number];
const VECTOR = { x: 'f32', y: 'f32' } as const;
/** Stamped on written columns, for change detection that nothing here reads. */
const TICK = 0;

function sumOver(world: ECS, type: ComponentDef, field: string): number {
  let sum = 0;
  world.query(type).for_each((archetype) => {
    const column = archetype.get_column(type, field);
    for (let k = 0; k < archetype.entity_count; k++) sum += column[k];
  });
  return sum;
}

function busyWorld(): ECS {
  const world = new ECS();
  for (const schema of CAST)
    world.add_component(world.create_entity(), world.register_component(schema), sampleValues(schema));
  return world;
}

export function warmUp(): object {
  const world = new ECS();
  const types = CAST.map((schema) => world.register_component(schema));
  const values = CAST.map(sampleValues);
  types.forEach((type, n) => {
    const next = (n + 1) % types.length;
    const ids = Array.from({ length: CAST_ENTITIES }, () => world.create_entity());
    for (const id of ids) world.add_components(id, [{ def: types[next], values: values[next] }]);
    for (const id of ids) world.add_component(id, type, values[n]);
    world.query(type).for_each(callbackFor(n));
    for (const id of ids) world.remove_component(id, type);
    for (const id of ids) world.destroy_entity_deferred(id);
    world.flush();
  });
  return world;
}

function layOut(layout: Layout): { world: ECS; types: Valued[] } {
  const world = busyWorld();
  const types = Array.from({ length: layout.types }, () => world.register_component({ value: 'i32' }));
  layout.entities.forEach((held, n) => {
    const parts = held.map((type) => ({ def: types[type], values: { value: startValue(n, type) } }));
    world.add_components(world.create_entity(), parts);
  });
  return { world, types };
}

type Vector = ComponentDef<typeof VECTOR>;

export function movingWorld(count: number, churned: boolean): { world: ECS; Position: Vector; Velocity: Vector } {
  const world = busyWorld();
  const [Position, Velocity] = [world.register_component(VECTOR), world.register_component(VECTOR)];
  const position = { x: 0.5, y: 0.5 };
  const velocity = { x: 0.5, y: 0.5 };
  const still = [{ def: Position, values: position }];
  const mobile = [...still, { def: Velocity, values: velocity }];
  populate<EntityID>(count, churned, {
    spawn(body, moving) {
      position.x = body.x;
      position.y = body.y;
      velocity.x = body.vx;
      velocity.y = body.vy;
      const id = world.create_entity();
      world.add_components(id, moving ? mobile : still);
      return id;
    },
    despawn: (id) => world.destroy_entity_deferred(id),
    flush: () => world.flush(),
  });
  return { world, Position, Velocity };
}

export function move(count: number, churned: boolean): Workload {
  const { world, Position, Velocity } = movingWorld(count, churned);
  const movers = world.query(Position, Velocity);
  const dt = DT;
  const visit = (archetype: Archetype): void => {
    const x = archetype.get_column_mut(Position, 'x', TICK);
    const y = archetype.get_column_mut(Position, 'y', TICK);
    const vx = archetype.get_column(Velocity, 'x');
    const vy = archetype.get_column(Velocity, 'y');
    for (let k = 0, n = archetype.entity_count; k < n; k++) {
      x[k] += vx[k] * dt;
      y[k] += vy[k] * dt;
    }
  };
  return {
    step: () => movers.for_each(visit),
    checksum: () =>
      weighted([sumOver(world, Position, 'x'), sumOver(world, Position, 'y'), world.query(Position).count()]),
  };
}

export function entityCycle(): Workload {
  const { world, types } = layOut(CYCLING);
  const [A, B] = types;
  const [withA, withB] = [world.query(A), world.query(B)];
  const spawned = { value: 0 };
  let total = 0;
  const spawn = (archetype: Archetype): void => {
    const a = archetype.get_column(A, 'value');
    for (let k = 0, n = archetype.entity_count; k < n; k++) {
      spawned.value = a[k];
      world.add_component(world.create_entity(), B, spawned);
    }
  };
  const despawn = (archetype: Archetype): void => {
    const b = archetype.get_column(B, 'value');
    const ids = archetype.entity_ids;
    for (let k = archetype.entity_count - 1; k >= 0; k--) {
      total = (total + b[k]) | 0;
      world.destroy_entity_deferred(ids[k] as EntityID);
    }
  };
  const step = (): void => {
    withA.for_each(spawn);
    withB.for_each(despawn);
    world.flush();
  };
  return { step, checksum: () => weighted([total, withB.count()]) };
}

export function addRemove(watcherCount: number): Workload {
  const { world, types } = layOut(CYCLING);
  const B = world.register_tag();
  // Entities change archetype at once, so the loop that adds B must not meet them again.
  const [lackingB, withB] = [world.query(types[0]).not(B), world.query(B)];
  const tags = Array.from({ length: watcherCount }, () => world.register_tag());
  const holder = world.create_entity();
  for (const tag of tags) world.add_component(holder, tag);
  const watchers = tags.map((tag, k) => (watcherMatches(k) ? withB.not(tag) : withB.and(tag)));
  let total = 0;
  const countAll = (): void => {
    total = (total + withB.count()) | 0;
    for (const watcher of watchers) total = (total + watcher.count()) | 0;
  };
  const add = ({ entity_ids: ids, entity_count: count }: Archetype): void => {
    for (let k = count - 1; k >= 0; k--) world.add_component(ids[k] as EntityID, B);
  };
  const remove = ({ entity_ids: ids, entity_count: count }: Archetype): void => {
    for (let k = count - 1; k >= 0; k--) world.remove_component(ids[k] as EntityID, B);
  };
  const step = (): void => {
    lackingB.for_each(add);
    countAll();
    withB.for_each(remove);
    countAll();
  };
  return { step, checksum: () => total };
}

export function spawnDespawn(count: number): Workload {
  const world = busyWorld();
  const [Position, Velocity] = [world.register_component(VECTOR), world.register_component(VECTOR)];
  const bodies = world.query(Position, Velocity);
  const position = { x: 0.5, y: 1.5 };
  const velocity = { x: 0.25, y: 0.5 };
  const parts = [
    { def: Position, values: position },
    { def: Velocity, values: velocity },
  ];
  let total = 0;
  const sumAndDespawn = (archetype: Archetype): void => {
    const [x, y] = [archetype.get_column(Position, 'x'), archetype.get_column(Position, 'y')];
    const [vx, vy] = [archetype.get_column(Velocity, 'x'), archetype.get_column(Velocity, 'y')];
    const ids = archetype.entity_ids;
    let sum = 0;
    for (let k = 0, n = archetype.entity_count; k < n; k++) sum += x[k] + y[k] + vx[k] + vy[k];
    total += sum;
    for (let k = archetype.entity_count - 1; k >= 0; k--) world.destroy_entity_deferred(ids[k] as EntityID);
  };
  const step = (): void => {
    for (let k = 0; k < count; k++) {
      position.x = k * 0.5;
      velocity.y = k & 7;
      world.add_components(world.create_entity(), parts);
    }
    bodies.for_each(sumAndDespawn);
    world.flush();
  };
  return { step, checksum: () => weighted([total, bodies.count()]) };
}
