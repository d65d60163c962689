import type { DeferredWorld } from 'hookwright';
import { lengthOf } from '../shared/bodies.js';
import { Position, Rock } from '../shared/protocol.js';
import { ARENA_RADIUS } from '../shared/rules.js';

export interface Point {
  x: number;
  y: number;
}

/** No rock is this near the middle, where people start. */
export const CLEARING = 320;

/** A point in the ring between two distances from the middle, with every part of the ring as likely. */
export function pointInRing(inner: number, outer: number): Point {
  const distance = Math.sqrt(inner ** 2 + Math.random() * (outer ** 2 - inner ** 2));
  const angle = Math.random() * 2 * Math.PI;
  return { x: distance * Math.cos(angle), y: distance * Math.sin(angle) };
}

/** A point with `room` between it and the wall and every rock, at least `inner` from the middle. */
export function openPoint(world: DeferredWorld, room: number, inner: number = 0): Point {
  const { slots, count } = world.query(Rock).matches();
  const { radius } = world.columns(Rock);
  const { x, y } = world.columns(Position);
  for (;;) {
    const point = pointInRing(inner, ARENA_RADIUS - room);
    let k = 0;
    while (k < count && lengthOf(x[slots[k]] - point.x, y[slots[k]] - point.y) > radius[slots[k]] + room) k++;
    if (k === count) return point;
  }
}
