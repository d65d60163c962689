import { World } from 'hookwright';
import { codec, load, type SnapshotOptions, save } from 'hookwright/snapshot';
import {
  Bullet,
  CAPACITY,
  Enemy,
  Glow,
  Health,
  Model,
  Mount,
  Player,
  Position,
  Progress,
  Shield,
  Shot,
  Spark,
  Turret,
  Velocity,
} from './components.js';
import { Footprint, Hitbox } from './grid.js';
import { livesReader } from './player.js';

/** The meshes and the grid are not saved: hooks build them again as the entities arrive. */
const FORMAT: SnapshotOptions = {
  components: [
    ...[Position, Velocity, Glow, Bullet, Shot, Spark],
    ...[Model, Mount, Hitbox, Footprint, Health, Player, Shield, Enemy, Turret],
  ],
  // Players' saves have it as JSON. A new game would write only `codec(Progress)`.
  codecs: [codec(Progress, { encode: (progress) => JSON.stringify(progress), decode: (text) => JSON.parse(text) })],
};

export function saveGame(world: World): Uint8Array<ArrayBuffer> {
  return save(world, FORMAT);
}

/** Replaces the game in `world`. If `bytes` are refused, it throws and the game goes on. */
export function loadGame(world: World, bytes: ArrayBuffer | Uint8Array): void {
  load(world, bytes, { ...FORMAT, replace: true });
}

export interface Standing {
  readonly wave: number;
  readonly score: number;
  readonly lives: number;
}

export function standingOf(world: World): Standing {
  return { ...world.resource(Progress), lives: livesReader(world)() };
}

/** How far a saved game got. It is loaded into a world of its own, so it throws as `loadGame` does. */
export function standingOfSave(bytes: ArrayBuffer | Uint8Array): Standing {
  const world = new World({ capacity: CAPACITY, memory: 'plain' });
  loadGame(world, bytes);
  return standingOf(world);
}
