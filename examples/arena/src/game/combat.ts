import { type Entity, system, type World } from 'hookwright';
import { Bolt, Downed, FlownBy, Hit, Hold, Player, Position, Shielded, Ship } from '../shared/protocol.js';
import { TICKS_PER_SECOND } from '../shared/rules.js';
import { Countdown, Respawning } from './components.js';
import { spillGems } from './gems.js';

export function damage(world: World, ship: Entity, shooter: Entity): void {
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

export const expire = system('expire', (world) => {
  const counting = world.query(Countdown);
  const { ticks } = world.columns(Countdown);
  function count(entity: Entity, slot: number): void {
    if (--ticks[slot] > 0) return;
    if (world.has(entity, Bolt)) world.despawn(entity);
    else world.remove(entity, Shielded, Countdown);
  }
  return () => counting.each(count);
});
