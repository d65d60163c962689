import { accessors } from 'hookwright';
import type { Workload } from '../../harness/timing.js';
import { summing } from '../../scenarios/everyday.js';
import { castTypes } from './busy.js';
import { actors } from './everyday.js';
import { warmUp as warmUpCore } from './warm-up.js';
import { Position, positionChecksum, worldFor } from './worlds.js';

/** Also uses the accessors of every field of the cast, so that the code that they share has seen many. */
export function warmUp(): object {
  const core = warmUpCore();
  const world = worldFor(castTypes.length);
  const fields = castTypes.map((type) => {
    const entity = world.spawn(type);
    const each = Object.values(accessors(world, type));
    for (let round = 0; round < 50; round++) for (const field of each) field.set(entity, field.get(entity) + 0.5);
    return each;
  });
  return [core, fields];
}

export function get(): Workload {
  const { world, entities } = actors();
  const { x, y } = accessors(world, Position);
  return summing((total) => () => {
    for (let k = 0; k < entities.length; k++) total[0] += x.get(entities[k]) + y.get(entities[k]);
  });
}

export function set(): Workload {
  const { world, entities } = actors();
  const { x, y } = accessors(world, Position);
  const step = (): void => {
    for (let k = 0; k < entities.length; k++) {
      x.set(entities[k], k * 0.5);
      y.set(entities[k], 1.5);
    }
  };
  return { step, checksum: () => positionChecksum(world) };
}
