import { bundle, component, f32, i16, type World } from 'hookwright';
import { type Timeline, timeline } from 'hookwright/rollback';
import type { Workload } from '../../harness/workload.js';
import {
  CROWD,
  ENTITIES,
  type FighterColumns,
  type Means,
  moveFighters,
  REPLAYED_TICKS,
  replacedIn,
  sumOfFighters,
  TICKS_BACK,
  writeFighter,
} from '../../scenarios/rollback.js';
import { castTypes } from './busy.js';
import { emptyWorldFor, worldFor } from './worlds.js';

export { warmUp } from './warm-up.js';

const Position = component('Position', { x: f32, y: f32 });
const Velocity = component('Velocity', { x: f32, y: f32 });
const Health = component('Health', { points: i16 });
const FIGHTER = bundle(Position, Velocity, Health);
const components = [Position, Velocity, Health];

/** A way to keep the world's state under a tick, and to put it back. */
type Keeper = Pick<Timeline, 'checkpoint' | 'restore'>;

class Arena {
  readonly world: World;
  readonly columns: FighterColumns;
  /** Hook calls that arrive, less those that leave. */
  balance = 0;
  private readonly fighters;
  private readonly first: number;

  constructor(
    readonly means: Means,
    private readonly count: number,
    hooked = false,
  ) {
    const world = means === 'busy' ? worldFor(count) : emptyWorldFor(count);
    const { x: vx, y: vy } = world.columns(Velocity);
    this.world = world;
    this.columns = { ...world.columns(Position), vx, vy, health: world.columns(Health).points };
    this.fighters = world.query(Health);
    this.first = world.entityCount;
    if (hooked) world.registerHooks(Health, { onAdd: () => void this.balance++, onRemove: () => void this.balance-- });
    world.spawnBatch(count, FIGHTER, (slot, n) => writeFighter(this.columns, slot, n));
  }

  readonly move = (): void => {
    const { slots, count } = this.fighters.matches();
    moveFighters(this.columns, slots, count);
  };

  tick(tick: number): void {
    const { world } = this;
    this.move();
    for (const n of replacedIn(tick)) {
      world.despawn(world.entityAt(this.first + n));
      writeFighter(this.columns, world.slotOf(world.spawn(FIGHTER)), n + tick);
    }
  }

  readonly sum = (): number => {
    const { slots, count } = this.fighters.matches();
    return sumOfFighters(this.columns, slots, count);
  };

  timeline(frames: number): Timeline {
    return timeline(this.world, {
      frames,
      components: this.means === 'busy' ? [...components, ...castTypes] : components,
    });
  }

  keeper(frames: number): Keeper {
    const { means, count } = this;
    if (means !== 'copy') return this.timeline(frames);
    // As bytes, so that each call is the same memcpy.
    const live = Object.values(this.columns).map(
      (one) => new Uint8Array(one.buffer, one.byteOffset, count * one.BYTES_PER_ELEMENT),
    );
    const copies = Array.from({ length: frames }, () => live.map((bytes) => new Uint8Array(bytes.length)));
    return {
      checkpoint(tick) {
        for (let i = 0; i < live.length; i++) copies[tick % frames][i].set(live[i]);
      },
      restore(tick) {
        for (let i = 0; i < live.length; i++) live[i].set(copies[tick % frames][i]);
      },
    };
  }
}

/** Plays the ticks, with a checkpoint before the first and after each. */
function play(arena: Arena, keeper: Keeper): void {
  for (let tick = 0; tick <= TICKS_BACK; tick++) {
    if (tick > 0) arena.tick(tick);
    keeper.checkpoint(tick);
  }
}

export function checkpoint(means: Means): Workload {
  const arena = new Arena(means, ENTITIES);
  const keeper = arena.keeper(TICKS_BACK + 1);
  let tick = TICKS_BACK;
  play(arena, keeper);
  return {
    step: () => keeper.checkpoint(++tick),
    checksum() {
      arena.move();
      keeper.restore(tick);
      return arena.sum();
    },
  };
}

export function restore(means: Means, hooked: boolean): Workload {
  const arena = new Arena(means, ENTITIES, hooked);
  const keeper = arena.keeper(TICKS_BACK + 1);
  let tick = TICKS_BACK;
  play(arena, keeper);
  return {
    step() {
      tick = TICKS_BACK - tick;
      keeper.restore(tick);
    },
    checksum: () => arena.sum() + arena.balance,
  };
}

export function checksum(means: Means): Workload {
  if (means === 'copy') return checkpoint(means);
  const arena = new Arena(means, ENTITIES);
  const line = arena.timeline(TICKS_BACK + 1);
  const sums = new Int32Array(TICKS_BACK + 1);
  let tick = 0;
  play(arena, line);
  return {
    step() {
      tick = (tick + 1) % sums.length;
      sums[tick] = line.checksum(tick);
    },
    checksum: () => (sums[1] !== sums[2] ? arena.sum() : Number.NaN),
  };
}

/** A small world goes first: the few large replays that are timed would leave the compiler still at work. */
export function replay(means: Means): Workload {
  const small = replayOf(means, 256);
  warmedUp.push(small);
  for (let round = 0; round < 10_000; round++) small.step();
  return replayOf(means, CROWD);
}

/** Kept, because V8 forgets the types of objects that it has collected. */
const warmedUp: Workload[] = [];

function replayOf(means: Means, count: number): Workload {
  const arena = new Arena(means, count);
  const keeper = arena.keeper(REPLAYED_TICKS + 1);
  keeper.checkpoint(0);
  const byHand = (): void => {
    keeper.restore(0);
    for (let tick = 1; tick <= REPLAYED_TICKS; tick++) {
      arena.move();
      keeper.checkpoint(tick);
    }
  };
  const byTimeline = (): void => (keeper as Timeline).replay(0, REPLAYED_TICKS, arena.move);
  return { step: means === 'copy' ? byHand : byTimeline, checksum: arena.sum };
}
