import { type DeferredWorld, type Entity, system, type World } from 'hookwright';
import { FlownBy, Gun, Heading, Hold, Player, Position, Shielded, Ship, Velocity } from '../shared/protocol.js';
import { SHIP_RADIUS, TICKS_PER_SECOND, VAULT_RADIUS } from '../shared/rules.js';
import { Controls, Countdown, Eye, Respawning } from './components.js';
import { CLEARING, openPoint, type Point, pointInRing } from './places.js';

const HUES = [190, 330, 45, 130, 275, 15, 215, 85, 300, 160, 245, 0, 65, 105];

function launch(world: World, player: Entity, at: Point): void {
  world.set(player, Eye, at);
  const shieldTime = Countdown({ ticks: 3 * TICKS_PER_SECOND });
  world.spawn(Ship, FlownBy({ target: player }), Position(at), Heading, Velocity, Gun, Shielded, shieldTime);
}

export function moveVault(world: DeferredWorld, player: Entity): void {
  const { x, y } = openPoint(world, VAULT_RADIUS, CLEARING);
  world.set(player, Hold, { vaultX: x, vaultY: y });
}

/** Despawn the player to be rid of it: its ship goes with it. */
export function addPlayer(world: World, name: string, isBot: boolean): Entity {
  const taken = [...world.query(Player)].map((other) => world.get(other, Player).hue);
  const hue = HUES.find((one) => !taken.includes(one));
  const player = world.spawn(Player({ name, hue, isBot }), Hold, Eye);
  if (isBot) world.insert(player, Controls);
  moveVault(world, player);
  // People start in sight of each other.
  launch(world, player, isBot ? openPoint(world, SHIP_RADIUS, 2 * CLEARING) : pointInRing(60, 120));
  return player;
}

export const respawn = system('respawn', (world) => {
  const waiting = world.query(Respawning);
  const { ticks } = world.columns(Respawning);
  const countDown = (player: Entity, slot: number): void => {
    if (--ticks[slot] > 0) return;
    world.remove(player, Respawning);
    launch(world, player, openPoint(world, SHIP_RADIUS));
  };
  return () => waiting.each(countDown);
});
