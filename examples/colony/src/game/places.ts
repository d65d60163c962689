import { AnyOf, type DeferredWorld, type Entity, NO_ENTITY, type Query, type World } from 'hookwright';
import { Deposit, Look, type Picture, Position, Settler, Solid, Walking } from './components.ts';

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

/** A picture stands on its position. This is how high its spine goes, and how far from that it is drawn, in metres. */
const OUTLINES: Partial<Record<Picture, [height: number, radius: number]>> = {
  tree: [1.9, 0.6],
  rock: [0.4, 0.65],
  bush: [0.5, 0.65],
  geode: [0.7, 0.55],
};
const SETTLER_OUTLINE = [1.05, 0.35];
/** How far a finger may miss. */
const SLACK = 0.35;

/** The settler or the deposit whose picture a press is on, or just beside. NO_ENTITY for the ground. */
export function thingAt(world: DeferredWorld, at: Point): Entity {
  let best = NO_ENTITY;
  let least = SLACK;
  for (const thing of world.query(AnyOf(Settler, Deposit))) {
    const { x, y } = world.get(thing, Position);
    const [height, radius] = OUTLINES[world.get(thing, Look).picture] ?? SETTLER_OUTLINE;
    const outside = Math.hypot(at.x - x, at.y - Math.max(y - height, Math.min(y - 0.1, at.y))) - radius;
    // A settler is small, and works in front of larger things, so a press on both is meant for the settler.
    const miss = outside < 0 && world.has(thing, Settler) ? outside - 1 : outside;
    if (miss >= least) continue;
    best = thing;
    least = miss;
  }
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
