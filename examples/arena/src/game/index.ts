// The rules. They know nothing of Colyseus, sockets or who sees what.
import { App, FixedUpdate } from 'hookwright';
import { Position, Rock } from '../shared/protocol.js';
import { TICKS_PER_SECOND } from '../shared/rules.js';
import { BOT_NAMES, think } from './bots.js';
import { shoot, strike } from './combat.js';
import { collectGems, sowGems } from './gems.js';
import { collide, followShips, move, steer } from './motion.js';
import { CLEARING, openPoint } from './places.js';
import { addPlayer, respawn } from './players.js';

export interface GameOptions {
  /** Gems are added until the world has this many entities. */
  readonly entities: number;
  readonly bots: number;
}

export const MOST_BOTS = BOT_NAMES.length;
export const DEFAULT_GAME: GameOptions = { entities: 200, bots: 5 };
const ROCKS = 14;

export function createGame({ entities, bots }: GameOptions): App {
  // A process holds hundreds of these, so each is no larger than it must be, and reserves no wasm memory.
  const app = new App({ capacity: entities + 256, memory: 'plain', fixedHz: TICKS_PER_SECOND });
  const { world } = app;
  for (let k = 0; k < ROCKS; k++) {
    const radius = 40 + Math.round(Math.random() * 55);
    world.spawn(Position(openPoint(world, radius + 60, CLEARING + radius)), Rock({ radius }));
  }
  for (const name of BOT_NAMES.slice(0, bots)) addPlayer(world, name, true);
  const systems = [respawn, think, steer, shoot, move, collide, followShips, strike, collectGems, sowGems(entities)];
  return app.addSystems(FixedUpdate, ...systems);
}
