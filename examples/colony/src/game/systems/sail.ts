import { system, Time } from 'hookwright';
import { Play, Position, Ship } from '../components.ts';

/** The ship is the clock: the game is lost once it has passed the island. */
export const sail = system('sail', (world) => {
  const ships = world.query(Ship);
  const { secondsLeft, speed } = world.columns(Ship);
  const { x } = world.columns(Position);
  const time = world.resource(Time);
  const play = world.resource(Play);
  return () =>
    ships.each((_, slot) => {
      x[slot] += speed[slot] * time.delta;
      secondsLeft[slot] = Math.max(0, secondsLeft[slot] - time.delta);
      if (secondsLeft[slot] === 0) play.next = 'lost';
    });
});
