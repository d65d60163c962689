import { bundle, draft, type Entity, system, Without, type World } from 'hookwright';
import { Bolt, Downed, FlownBy, Heading, Hit, Hold, Player, Position, Shielded, Ship } from '../shared/protocol.js';
import { FULL_ENERGY, SHIP_RADIUS, TICKS_PER_SECOND } from '../shared/rules.js';
import { Controls, Fuse, Respawning, Timers, Velocity } from './components.js';
import { spillGems } from './gems.js';

export const BOLT_SPEED = 32;
const BOLT_TICKS = 14;
const RELOAD_TICKS = 5;
const SHOT_ENERGY = 14;
/** Twice this is more than a bolt and a ship can close in a tick, so no shot passes through. */
const HIT_RADIUS = SHIP_RADIUS + 6;

/** The rate of fire is counted here, in ticks, so sending more inputs gains nothing. */
export const shoot = system('shoot', (world) => {
  const ships = world.query(Ship);
  const { target: pilots } = world.columns(FlownBy);
  const { fire } = world.columns(Controls);
  const { reload, shield } = world.columns(Timers);
  const { energy } = world.columns(Hold);
  const { hue } = world.columns(Player);
  const { x, y } = world.columns(Position);
  const heading = world.columns(Heading);
  const [look, at, along, speed] = [draft(Bolt), draft(Position), draft(Heading), draft(Velocity)];
  const fuse = draft(Fuse);
  const bolt = bundle(look, at, along, speed, fuse);
  fuse.ticks = BOLT_TICKS;

  function update(entity: Entity, ship: number): void {
    const pilot = world.slotOf(pilots[ship]);
    if (shield[ship] > 0 && --shield[ship] === 0) world.remove(entity, Shielded);
    if (energy[pilot] < FULL_ENERGY) energy[pilot]++;
    if (reload[ship] > 0) reload[ship]--;
    if (!fire[pilot] || reload[ship] > 0 || energy[pilot] < SHOT_ENERGY) return;
    reload[ship] = RELOAD_TICKS;
    energy[pilot] -= SHOT_ENERGY;
    look.hue = hue[pilot];
    fuse.shooter = pilots[ship];
    at.x = x[ship];
    at.y = y[ship];
    along.x = heading.x[ship];
    along.y = heading.y[ship];
    speed.x = along.x * BOLT_SPEED;
    speed.y = along.y * BOLT_SPEED;
    world.spawn(bolt);
  }
  return () => ships.each(update);
});

function damage(world: World, ship: Entity, shooter: Entity): void {
  const victim = world.get(ship, FlownBy).target;
  const at = world.get(ship, Position);
  const hull = world.get(ship, Ship).hull - 1;
  world.set(ship, Ship, { hull });
  world.trigger(Hit({ ...at, hue: world.get(victim, Player).hue, isFatal: hull === 0 }), ship);
  if (hull > 0) return;
  world.trigger(Downed({ victim, shooter }));
  world.despawn(ship);
  spillGems(world, world.get(victim, Hold).gems, at);
  world.set(victim, Hold, { gems: 0 });
  world.insert(victim, Respawning({ ticks: 2 * TICKS_PER_SECOND }));
}

export const strike = system('strike', (world) => {
  const bolts = world.query(Bolt);
  const targets = world.query(Ship, Without(Shielded));
  const { target: pilots } = world.columns(FlownBy);
  const { ticks, shooter } = world.columns(Fuse);
  const { x, y } = world.columns(Position);

  function update(entity: Entity, bolt: number): void {
    if (ticks[bolt] === 0) return void world.despawn(entity);
    ticks[bolt]--;
    const { slots, count } = targets.matches();
    for (let k = 0; k < count; k++) {
      const ship = slots[k];
      if (pilots[ship] === shooter[bolt]) continue;
      if ((x[ship] - x[bolt]) ** 2 + (y[ship] - y[bolt]) ** 2 > HIT_RADIUS * HIT_RADIUS) continue;
      damage(world, world.entityAt(ship), shooter[bolt]);
      return void world.despawn(entity);
    }
  }
  return () => bolts.each(update);
});
