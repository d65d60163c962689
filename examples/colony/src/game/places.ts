import { type DeferredWorld, type Entity, NO_ENTITY, type Query, type World } from 'hookwright';
import { Position, Solid, Walking } from './components.ts';

export interface Point {
  readonly x: number;
  readonly y: number;
}

/** The match closest to a point among those that pass `accepts`, or NO_ENTITY. */
export function nearest(
  world: DeferredWorld,
  query: Query,
  to: Point,
  accepts: (entity: Entity, distance: number) => boolean,
): Entity {
  const { x, y } = world.columns(Position);
  let best = NO_ENTITY;
  let least = Number.POSITIVE_INFINITY;
  query.each((entity, slot) => {
    const distance = Math.hypot(x[slot] - to.x, y[slot] - to.y);
    if (distance >= least || !accepts(entity, distance)) return;
    best = entity;
    least = distance;
  });
  return best;
}

export function walkUpTo(world: World, walker: Entity, thing: Entity): void {
  world.insert(walker, Walking({ ...world.get(thing, Position), reach: world.get(thing, Solid).radius + 0.45 }));
}

/** The point itself, or if that is at sea, one on the beach. */
export function ashore({ x, y }: Point): Point {
  const out = Math.max(1, Math.hypot(x / 8.2, y / 6.3));
  return { x: x / out, y: y / out };
}
