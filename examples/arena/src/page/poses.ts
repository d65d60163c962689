import { NO_ENTITY } from 'hookwright';
import { Owned } from 'hookwright/replication';
import type { Pilot } from '../client/pilot.js';
import { type Input, steering } from '../shared/flight.js';
import { Bolt, Heading, Position } from '../shared/protocol.js';
import { BOLT_SPEED } from '../shared/rules.js';

/** Where to draw each thing, by slot. */
export type Poses = Record<'x' | 'y' | 'angle', Float32Array>;

/** Returns a function that works out a frame's poses. `next` is the input that the player is making now. */
export function poses(pilot: Pilot): (next: Input) => Poses {
  const { connection, playhead, prediction } = pilot;
  const { world, receiver } = connection;
  const [x, y, angle] = [0, 0, 0].map(() => new Float32Array(world.capacity));
  const steer = steering(world);
  return (next) => {
    const [at, heading] = [receiver.sample(Position, playhead.tick), receiver.sample(Heading, playhead.tick)];
    const error = prediction.error(Position);
    world.query(Position).each((_, slot) => {
      x[slot] = at.x[slot] + error.x[slot];
      y[slot] = at.y[slot] + error.y[slot];
      angle[slot] = Math.atan2(heading.y[slot], heading.x[slot]);
    });
    // Ours are drawn part of the way through an input that is not sent yet, so a key shows in its own frame.
    world.query(Bolt, Owned).each((_, slot) => {
      x[slot] += heading.x[slot] * BOLT_SPEED * pilot.phase;
      y[slot] += heading.y[slot] * BOLT_SPEED * pilot.phase;
    });
    if (connection.ship !== NO_ENTITY && connection.status === 'playing') {
      const slot = world.slotOf(connection.ship);
      const to = steer(slot, next);
      x[slot] += (to.x - at.x[slot]) * pilot.phase;
      y[slot] += (to.y - at.y[slot]) * pilot.phase;
      angle[slot] = Math.atan2(to.noseY, to.noseX);
    }
    return { x, y, angle };
  };
}
