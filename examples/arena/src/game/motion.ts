import { system } from 'hookwright';
import { mover } from '../shared/bodies.js';
import { FlownBy, Position, Ship } from '../shared/protocol.js';
import { Drift, Eye } from './components.js';

/** A gem is slow, so it looks for rocks once in this many ticks, and turns back this far from them. */
const LOOK_TICKS = 8;
const GEM_MARGIN = 20;

/** Plain writes to the columns. Nothing marks them: the sender's scan finds what changed. */
export const drift = system('drift', (world) => {
  const gems = world.query(Position, Drift);
  const { x, y } = world.columns(Position);
  const speed = world.columns(Drift);
  const move = mover(world);
  const body = { x: 0, y: 0, speedX: 0, speedY: 0 };
  let tick = 0;
  return () => {
    tick++;
    const { slots, count } = gems.matches();
    for (let k = 0; k < count; k++) {
      const gem = slots[k];
      body.x = x[gem] += speed.x[gem];
      body.y = y[gem] += speed.y[gem];
      if ((tick + gem) % LOOK_TICKS !== 0) continue;
      body.speedX = speed.x[gem];
      body.speedY = speed.y[gem];
      move(body, GEM_MARGIN);
      speed.x[gem] = body.speedX;
      speed.y[gem] = body.speedY;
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
