import { type Matches, system } from 'hookwright';
import { Bolt, FlownBy, Gem, Heading, Position, Rock, Ship } from '../shared/protocol.js';
import { ARENA_RADIUS, SHIP_RADIUS } from '../shared/rules.js';
import { Controls, Eye, Fuse, Velocity } from './components.js';
import { lengthOf } from './places.js';

const TOP_SPEED = 13;
/** The share of the way to the wanted velocity that a ship goes in a tick. */
const GRIP = 0.3;
const GEM_RADIUS = 10;

export const steer = system('steer', (world) => {
  const ships = world.query(Ship);
  const { target: pilots } = world.columns(FlownBy);
  const { moveX, moveY, aimX, aimY } = world.columns(Controls);
  const velocity = world.columns(Velocity);
  const heading = world.columns(Heading);
  return () => {
    const { slots, count } = ships.matches();
    for (let k = 0; k < count; k++) {
      const ship = slots[k];
      const pilot = world.slotOf(pilots[ship]);
      velocity.x[ship] += (moveX[pilot] * TOP_SPEED - velocity.x[ship]) * GRIP;
      velocity.y[ship] += (moveY[pilot] * TOP_SPEED - velocity.y[ship]) * GRIP;
      const isAiming = aimX[pilot] !== 0 || aimY[pilot] !== 0;
      const x = isAiming ? aimX[pilot] : moveX[pilot];
      const y = isAiming ? aimY[pilot] : moveY[pilot];
      const length = lengthOf(x, y);
      if (length < 0.1) continue;
      heading.x[ship] = x / length;
      heading.y[ship] = y / length;
    }
  };
});

/** Plain writes to the columns. Nothing marks them: the sender's scan finds what changed. */
export const move = system('move', (world) => {
  const moving = world.query(Position, Velocity);
  const { x, y } = world.columns(Position);
  const velocity = world.columns(Velocity);
  return () => {
    const { slots, count } = moving.matches();
    for (let k = 0; k < count; k++) {
      const slot = slots[k];
      x[slot] += velocity.x[slot];
      y[slot] += velocity.y[slot];
    }
  };
});

/** Ships and gems bounce off the rocks and the wall, and bolts end there. */
export const collide = system('collide', (world) => {
  const [rocks, ships, gems, bolts] = [Rock, Ship, Gem, Bolt].map((kind) => world.query(kind));
  const { x, y } = world.columns(Position);
  const { radius } = world.columns(Rock);
  const velocity = world.columns(Velocity);
  const fuse = world.columns(Fuse);

  /** Moves it by `depth` along a unit normal, and turns back the part of its velocity that goes against that. */
  function bounce(slot: number, normalX: number, normalY: number, depth: number): void {
    x[slot] += normalX * depth;
    y[slot] += normalY * depth;
    const against = Math.min(0, velocity.x[slot] * normalX + velocity.y[slot] * normalY);
    velocity.x[slot] -= 2 * against * normalX;
    velocity.y[slot] -= 2 * against * normalY;
  }

  /** Whether it touched anything. */
  function keepOut(slot: number, size: number, rockSlots: Matches['slots'], rockCount: number): boolean {
    const atX = x[slot];
    const atY = y[slot];
    for (let k = 0; k < rockCount; k++) {
      const rock = rockSlots[k];
      const dx = atX - x[rock];
      const dy = atY - y[rock];
      const reach = radius[rock] + size;
      if (dx * dx + dy * dy >= reach * reach) continue;
      const distance = lengthOf(dx, dy) || 1;
      bounce(slot, dx / distance, dy / distance, reach - distance);
      return true;
    }
    const out = lengthOf(atX, atY);
    if (out + size <= ARENA_RADIUS) return false;
    bounce(slot, -atX / out, -atY / out, out + size - ARENA_RADIUS);
    return true;
  }

  const bodies = [
    { query: ships, size: SHIP_RADIUS },
    { query: gems, size: GEM_RADIUS },
    { query: bolts, size: 0 },
  ];
  return () => {
    const { slots: rockSlots, count: rockCount } = rocks.matches();
    for (const { query, size } of bodies) {
      const { slots, count } = query.matches();
      for (let k = 0; k < count; k++) {
        if (keepOut(slots[k], size, rockSlots, rockCount) && query === bolts) fuse.ticks[slots[k]] = 0;
      }
    }
  };
});

export const followShips = system('followShips', (world) => {
  const ships = world.query(Ship);
  const { target: pilots } = world.columns(FlownBy);
  const { x, y } = world.columns(Position);
  const eye = world.columns(Eye);
  return () => {
    const { slots, count } = ships.matches();
    for (let k = 0; k < count; k++) {
      const pilot = world.slotOf(pilots[slots[k]]);
      eye.x[pilot] = x[slots[k]];
      eye.y[pilot] = y[slots[k]];
    }
  };
});
