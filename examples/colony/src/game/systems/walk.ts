import { system, Time } from 'hookwright';
import { Grazes, Legs, Position, Velocity, Walking } from '../components.ts';

/** Sets each walker's velocity. Physics moves it, and slides it round whatever is in the way. */
export const walk = system('walk', (world) => {
  const walkers = world.query(Position, Legs);
  const position = world.columns(Position);
  const velocity = world.columns(Velocity);
  const goal = world.columns(Walking);
  const { speed } = world.columns(Legs);
  return () =>
    walkers.each((entity, slot) => {
      velocity.x[slot] = velocity.y[slot] = 0;
      if (!world.has(entity, Walking)) return;
      const dx = goal.x[slot] - position.x[slot];
      const dy = goal.y[slot] - position.y[slot];
      const distance = Math.hypot(dx, dy);
      if (distance <= goal.reach[slot]) return world.remove(entity, Walking);
      // Everyone bears a little to the right, so that two who meet head on pass each other.
      velocity.x[slot] = ((dx - dy * 0.1) / distance) * speed[slot];
      velocity.y[slot] = ((dy + dx * 0.1) / distance) * speed[slot];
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
