/** `spawnBatch` with `fill`, `despawnAll` of the slots that it gave, `insertAll` and `removeAll`. */
import { bundle, insertAll, type Matches, removeAll, World } from 'hookwright';
import type { Workload } from '../../harness/timing.js';
import { BATCH, type Setting } from '../../scenarios/batches.js';
import { CAST_ENTITIES, callbackFor } from '../../scenarios/warm-up.js';
import { castTypes } from './busy.js';
import { warmUp as warmUpCore } from './warm-up.js';
import { taggingWorkload, waveWorkload } from './waves.js';
import { Position, Velocity } from './worlds.js';

/** Also makes these calls on every type of the cast. */
export function warmUp(): object {
  const world = new World({ capacity: 1024 });
  castTypes.forEach((type, n) => {
    const next = castTypes[(n + 1) % castTypes.length];
    const query = world.query(type);
    world.spawnBatch(CAST_ENTITIES, type, { fill: callbackFor(n) });
    insertAll(world, query, next);
    removeAll(world, query, next);
    world.despawnAll(query.matches());
  });
  return [warmUpCore(), world];
}

export function batch(setting: Setting): Workload {
  return waveWorkload(setting, (world) => {
    const body = bundle(Position({ y: 1.5 }), Velocity({ x: 0.25 }));
    const { x } = world.columns(Position);
    const { y: vy } = world.columns(Velocity);
    const kept = new Int32Array(BATCH);
    const spawned = { slots: kept, count: BATCH };
    const options = {
      fill(slots: Matches['slots'], count: number): void {
        for (let k = 0; k < count; k++) {
          const slot = slots[k];
          x[slot] = k * 0.5;
          vy[slot] = k & 7;
          kept[k] = slot;
        }
      },
    };
    return { come: () => world.spawnBatch(BATCH, body, options), go: () => world.despawnAll(spawned) };
  });
}

export function tagAll(): Workload {
  return taggingWorkload((world, tag, movers, tagged) => ({
    come: () => insertAll(world, movers, tag),
    go: () => removeAll(world, tagged, tag),
  }));
}
