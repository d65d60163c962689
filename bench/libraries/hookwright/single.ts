/** The batch scenarios by one call per entity. */
import { bundle, draft, type Entity, NO_ENTITY } from 'hookwright';
import type { Workload } from '../../harness/timing.js';
import { BATCH, type Setting } from '../../scenarios/batches.js';
import { taggingWorkload, waveWorkload } from './waves.js';
import { Position, Velocity } from './worlds.js';

export { warmUp } from './warm-up.js';

export function batch(setting: Setting): Workload {
  return waveWorkload(setting, (world) => {
    const position = Object.assign(draft(Position), { y: 1.5 });
    const velocity = Object.assign(draft(Velocity), { x: 0.25 });
    const body = bundle(position, velocity);
    const entities = Array.from({ length: BATCH }, () => NO_ENTITY);
    return {
      come() {
        for (let k = 0; k < entities.length; k++) {
          position.x = k * 0.5;
          velocity.y = k & 7;
          entities[k] = world.spawn(body);
        }
      },
      go() {
        for (let k = 0; k < entities.length; k++) world.despawn(entities[k]);
      },
    };
  });
}

export function tagAll(): Workload {
  return taggingWorkload((world, tag, movers, tagged) => {
    const add = (entity: Entity): void => world.insert(entity, tag);
    const remove = (entity: Entity): void => world.remove(entity, tag);
    return { come: () => movers.each(add), go: () => tagged.each(remove) };
  });
}
