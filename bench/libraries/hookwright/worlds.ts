/** The components and worlds that our plain, kernel and batch workloads share. */
import {
  bundle,
  type Component,
  component,
  draft,
  type Entity,
  f32,
  i32,
  type Part,
  type Query,
  World,
} from 'hookwright';
import { type Body, type Layout, populate, type Spawner, startValue, sumAt, weighted } from '../../scenarios/core.js';
import { RESIDENTS } from '../../scenarios/warm-up.js';
import { makeBusy } from './busy.js';

export const Position = component('Position', { x: f32, y: f32 });
export const Velocity = component('Velocity', { x: f32, y: f32 });

const DEFAULT_CAPACITY = 131_072;

export function emptyWorldFor(count: number): World {
  return new World({ capacity: Math.max(count + RESIDENTS, DEFAULT_CAPACITY) });
}

export function worldFor(count: number): World {
  return makeBusy(emptyWorldFor(count));
}

export function sumOver(query: Query, column: ArrayLike<number>): number {
  const { slots, count } = query.matches();
  return sumAt(column, slots, count);
}

export interface LaidOut {
  readonly world: World;
  readonly types: Component<{ value: typeof i32 }, true>[];
  readonly columns: Int32Array[];
  readonly entities: Entity[];
}

export function layOut(layout: Layout): LaidOut {
  const world = worldFor(layout.entities.length);
  const types = Array.from({ length: layout.types }, (_, type) => component(`Type${type}`, { value: i32 }));
  const columns = types.map((type) => world.columns(type).value);
  const entities = layout.entities.map((held, n) =>
    world.spawn(...held.map((type) => types[type]({ value: startValue(n, type) }))),
  );
  return { world, types, columns, entities };
}

/** A bundle of Position and Velocity, and the function that sets what it will spawn next. */
export function bodyBundle(): { still: Part; moving: Part; set(body: Body): void } {
  const position = draft(Position);
  const velocity = draft(Velocity);
  return {
    still: position,
    moving: bundle(position, velocity),
    set(body) {
      position.x = body.x;
      position.y = body.y;
      velocity.x = body.vx;
      velocity.y = body.vy;
    },
  };
}

export function spawnerFor(world: World): Spawner<Entity> {
  const { still, moving, set } = bodyBundle();
  return {
    spawn(body, isMoving) {
      set(body);
      return world.spawn(isMoving ? moving : still);
    },
    despawn: (entity) => world.despawn(entity),
  };
}

export function movingWorld(count: number, churned: boolean): World {
  const world = worldFor(count);
  populate(count, churned, spawnerFor(world));
  return world;
}

export function positionChecksum(world: World): number {
  const { x, y } = world.columns(Position);
  const placed = world.query(Position);
  return weighted([sumOver(placed, x), sumOver(placed, y), placed.count()]);
}
