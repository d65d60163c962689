import type { World } from 'hookwright';
import { Position, Rock } from './protocol.js';
import { ARENA_RADIUS } from './rules.js';

/** Something that moves, in units and units per step. */
export interface Body {
  x: number;
  y: number;
  speedX: number;
  speedY: number;
}

/** Not `Math.hypot`, whose last bit differs between browsers. */
export function lengthOf(x: number, y: number): number {
  return Math.sqrt(x * x + y * y);
}

/** Moves it by `depth` along a unit normal, and turns back the part of its speed that goes against that. */
function bounce(body: Body, normalX: number, normalY: number, depth: number): void {
  const against = Math.min(0, body.speedX * normalX + body.speedY * normalY);
  body.x += normalX * depth;
  body.y += normalY * depth;
  body.speedX -= 2 * against * normalX;
  body.speedY -= 2 * against * normalY;
}

/** Returns a function that moves a body one step, and says whether it bounced off a rock or the wall. */
export function mover(world: World): (body: Body, size: number) => boolean {
  const rocks = world.query(Rock);
  const { x, y } = world.columns(Position);
  const { radius } = world.columns(Rock);
  return (body, size) => {
    body.x += body.speedX;
    body.y += body.speedY;
    const { slots, count } = rocks.matches();
    for (let k = 0; k < count; k++) {
      const dx = body.x - x[slots[k]];
      const dy = body.y - y[slots[k]];
      const reach = radius[slots[k]] + size;
      if (dx * dx + dy * dy >= reach * reach) continue;
      const distance = lengthOf(dx, dy) || 1;
      bounce(body, dx / distance, dy / distance, reach - distance);
      return true;
    }
    const out = lengthOf(body.x, body.y);
    if (out + size <= ARENA_RADIUS) return false;
    bounce(body, -body.x / out, -body.y / out, out + size - ARENA_RADIUS);
    return true;
  };
}
