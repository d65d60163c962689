// The rules. They know nothing of Colyseus, sockets or who sees what.
import { App, type Entity, FixedUpdate, NO_ENTITY, type World } from 'hookwright';
import { type History, history } from 'hookwright/replication';
import { BOLT_INPUTS, flight, type Input } from '../shared/flight.js';
import { Position, Rock } from '../shared/protocol.js';
import { TICKS_PER_SECOND } from '../shared/rules.js';
import { BOT_NAMES, think } from './bots.js';
import { damage, expire } from './combat.js';
import { Controls, Countdown } from './components.js';
import { collectGems, sowGems } from './gems.js';
import { drift, followShips } from './motion.js';
import { CLEARING, openPoint } from './places.js';
import { addPlayer, respawn } from './players.js';

export interface GameOptions {
  /** Gems are added until the world has this many entities. */
  readonly entities: number;
  readonly bots: number;
}

export const MOST_BOTS = BOT_NAMES.length;
export const DEFAULT_GAME: GameOptions = { entities: 200, bots: 5 };
/** A shot is tested against what its player saw, but no further back than this. */
export const REWIND_TICKS = 10;
const ROCKS = 14;
/** A bolt flies by its shooter's inputs. If those stop, it must not hang there for good. */
const BOLT_TIME = Countdown({ ticks: 2 * BOLT_INPUTS });

/** In each tick, `play` at most one input of each person, and then `step`. */
export class Game {
  readonly world: World;
  tick = 0;
  private readonly app: App;
  private readonly fly: (player: Entity, input: Input) => void;
  private readonly past: History;
  private seen: number | null = null;
  private fired = NO_ENTITY;

  constructor({ entities, bots }: GameOptions) {
    // A process holds hundreds of these, so each is no larger than it must be, and reserves no wasm memory.
    this.app = new App({ capacity: entities + 256, memory: 'plain', fixedHz: TICKS_PER_SECOND });
    const { world } = this.app;
    this.world = world;
    for (let k = 0; k < ROCKS; k++) {
      const radius = 40 + Math.round(Math.random() * 55);
      // Whole numbers survive quantizing, so a client bounces off the very same rock.
      const { x, y } = openPoint(world, radius + 60, CLEARING + radius);
      world.spawn(Position({ x: Math.round(x), y: Math.round(y) }), Rock({ radius }));
    }
    for (const name of BOT_NAMES.slice(0, bots)) addPlayer(world, name, true);
    this.app.addSystems(FixedUpdate, respawn, think, expire, drift, followShips, collectGems, sowGems(entities));
    this.past = history(world, [Position], { ticks: REWIND_TICKS });
    this.past.record(this.tick);
    this.fly = flight(world, {
      own: [],
      spawn: (bolt) => (this.fired = world.spawn(bolt, BOLT_TIME)),
      targets: () => (this.seen === null ? world.columns(Position) : this.past.sample(Position, this.seen)),
      hit: (ship, shooter) => damage(world, ship, shooter),
    });
  }

  /** `seen` is the tick that its player was looking at, or null for now. Returns the bolt that it fired, or NO_ENTITY. */
  play(player: Entity, input: Input, seen: number | null = null): Entity {
    this.seen = seen;
    this.fired = NO_ENTITY;
    this.fly(player, input);
    return this.fired;
  }

  step(): void {
    const { world } = this;
    for (const bot of world.query(Controls)) this.play(bot, world.get(bot, Controls));
    this.app.step();
    this.past.record(++this.tick);
  }
}
