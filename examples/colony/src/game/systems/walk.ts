import { system, Time, Without } from 'hookwright';
import { Grazes, Legs, Position, Solid, Velocity, Walking } from '../components.ts';

/** The room that a walker leaves as it passes something, in metres. */
const CLEARANCE = 0.08;
/** The part of its speed at which a walker makes way for others. It is less than all, so no crowd can hold it up. */
const YIELDING = 0.4;

/**
 * Sets each walker's velocity, and physics moves it. Whatever is fixed is round, with room to pass on every side, so it
 * is enough to head past the edge of the first thing in the way. Walkers only nudge each other apart.
 */
export const walk = system('walk', (world) => {
  const walkers = world.query(Position, Legs, Solid);
  const fixed = world.query(Position, Solid, Without(Legs));
  const { x, y } = world.columns(Position);
  const velocity = world.columns(Velocity);
  const goal = world.columns(Walking);
  const { speed } = world.columns(Legs);
  const { radius } = world.columns(Solid);

  /** The angle at which to set off for a goal that lies this way. */
  function heading(slot: number, dx: number, dy: number): number {
    const distance = Math.hypot(dx, dy);
    let angle = Math.atan2(dy, dx);
    let nearest = distance;
    fixed.each((_, thing) => {
      const ox = x[thing] - x[slot];
      const oy = y[thing] - y[slot];
      const apart = Math.hypot(ox, oy);
      const touching = radius[slot] + radius[thing];
      const aside = (oy * dx - ox * dy) / distance;
      const isInTheWay = ox * dx + oy * dy > 0 && Math.abs(aside) < touching + CLEARANCE;
      const isTheGoal = Math.hypot(dx - ox, dy - oy) < touching;
      if (!isInTheWay || isTheGoal || apart >= nearest) return;
      nearest = apart;
      angle = Math.atan2(oy, ox) + (aside > 0 ? -1 : 1) * Math.asin(Math.min(1, (touching + CLEARANCE) / apart));
    });
    return angle;
  }

  function push(slot: number, angle: number, part: number): void {
    velocity.x[slot] += Math.cos(angle) * part * speed[slot];
    velocity.y[slot] += Math.sin(angle) * part * speed[slot];
  }

  function makeWay(slot: number): void {
    let awayX = 0;
    let awayY = 0;
    walkers.each((_, other) => {
      const dx = x[slot] - x[other];
      const dy = y[slot] - y[other];
      const overlap = radius[slot] + radius[other] - Math.hypot(dx, dy);
      if (other === slot || overlap <= 0) return;
      // Two on the very same spot part by their slots.
      const angle = Math.atan2(dy, dx || slot - other);
      awayX += Math.cos(angle) * overlap;
      awayY += Math.sin(angle) * overlap;
    });
    push(slot, Math.atan2(awayY, awayX), Math.min(YIELDING, 4 * Math.hypot(awayX, awayY)));
  }

  return () =>
    walkers.each((entity, slot) => {
      velocity.x[slot] = velocity.y[slot] = 0;
      makeWay(slot);
      if (!world.has(entity, Walking)) return;
      const dx = goal.x[slot] - x[slot];
      const dy = goal.y[slot] - y[slot];
      if (Math.hypot(dx, dy) <= goal.reach[slot]) world.remove(entity, Walking);
      else push(slot, heading(slot, dx, dy), 1);
    });
});

/** Now and then a sheep ambles to another spot of its pasture. */
export const graze = system('graze', (world) => {
  const sheep = world.query(Grazes);
  const { x, y, rest } = world.columns(Grazes);
  const time = world.resource(Time);
  return () =>
    sheep.each((entity, slot) => {
      rest[slot] -= time.delta;
      if (rest[slot] > 0) return;
      const angle = (time.elapsed + slot) * 7;
      rest[slot] = 5 + 2 * Math.sin(angle * 3);
      world.insert(entity, Walking({ x: x[slot] + Math.cos(angle), y: y[slot] + Math.sin(angle), reach: 0.2 }));
    });
});
