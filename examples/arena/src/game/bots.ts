import { type Query, system, Without } from 'hookwright';
import { lengthOf } from '../shared/bodies.js';
import { FlownBy, Gem, Hold, Position, Rock, Shielded, Ship, Velocity } from '../shared/protocol.js';
import { BOLT_SPEED, SIGHT } from '../shared/rules.js';
import { Controls } from './components.js';

export const BOT_NAMES = ['Vega', 'Rigel', 'Mira', 'Altair', 'Deneb', 'Spica'];
/** A bot changes its mind once in this many ticks, which is its reaction time. */
const THINK_TICKS = 5;
const FIRING_RANGE = 300;
const GEMS_TO_BANK = 7;

/** Bots decide on inputs like people's, and look no further than people can. */
export const think = system('think', (world) => {
  const [ships, gems, rocks] = [Ship, Gem, Rock].map((kind) => world.query(kind));
  const targets = world.query(Ship, Without(Shielded));
  const { target: pilots } = world.columns(FlownBy);
  const { x, y } = world.columns(Position);
  const { radius } = world.columns(Rock);
  const velocity = world.columns(Velocity);
  const controls = world.columns(Controls);
  const hold = world.columns(Hold);
  let tick = 0;

  /** The slot of the nearest other match within `range`, or -1. */
  function nearest(query: Query, ship: number, range: number): number {
    const { slots, count } = query.matches();
    let best = -1;
    let least = range * range;
    for (let k = 0; k < count; k++) {
      const square = (x[slots[k]] - x[ship]) ** 2 + (y[slots[k]] - y[ship]) ** 2;
      if (square >= least || slots[k] === ship) continue;
      best = slots[k];
      least = square;
    }
    return best;
  }

  function fly(ship: number, pilot: number): void {
    const gem = hold.gems[pilot] < GEMS_TO_BANK ? nearest(gems, ship, SIGHT) : -1;
    const dx = (gem < 0 ? hold.vaultX[pilot] : x[gem]) - x[ship];
    const dy = (gem < 0 ? hold.vaultY[pilot] : y[gem]) - y[ship];
    let angle = Math.atan2(dy, dx);
    const rock = nearest(rocks, ship, 170);
    if (rock >= 0) {
      const [rockX, rockY] = [x[rock] - x[ship], y[rock] - y[ship]];
      const distance = lengthOf(rockX, rockY);
      const isInTheWay = distance < Math.min(radius[rock] + 70, lengthOf(dx, dy)) && rockX * dx + rockY * dy > 0;
      // Along the rock's edge, on the side that is nearer the goal.
      if (isInTheWay) angle = Math.atan2(rockY, rockX) + (rockX * dy > rockY * dx ? 1.4 : -1.4);
    }
    controls.moveX[pilot] = 0.65 * Math.cos(angle);
    controls.moveY[pilot] = 0.65 * Math.sin(angle);
  }

  function aim(ship: number, pilot: number): void {
    const enemy = nearest(targets, ship, FIRING_RANGE);
    controls.fire[pilot] = enemy >= 0 && Math.random() < 0.5 ? 1 : 0;
    controls.aimX[pilot] = controls.aimY[pilot] = 0;
    if (enemy < 0) return;
    const [dx, dy] = [x[enemy] - x[ship], y[enemy] - y[ship]];
    const lead = (Math.random() * lengthOf(dx, dy)) / BOLT_SPEED;
    const angle = Math.atan2(dy + velocity.y[enemy] * lead, dx + velocity.x[enemy] * lead) + (Math.random() - 0.5) / 3;
    controls.aimX[pilot] = Math.cos(angle);
    controls.aimY[pilot] = Math.sin(angle);
  }

  return () => {
    tick++;
    const { slots, count } = ships.matches();
    for (let k = 0; k < count; k++) {
      const ship = slots[k];
      if ((tick + ship) % THINK_TICKS !== 0 || !world.has(pilots[ship], Controls)) continue;
      const pilot = world.slotOf(pilots[ship]);
      fly(ship, pilot);
      aim(ship, pilot);
    }
  };
});
