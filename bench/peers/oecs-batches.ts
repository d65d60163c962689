/** oecs moves a whole archetype in one call. */
import type { Workload } from '../harness/timing.js';
import { TAGGED_WORLD } from '../scenarios/batches.js';
import { weighted } from '../scenarios/core.js';
import { type Archetype, movingWorld } from './oecs.js';

export { warmUp } from './oecs.js';

export function tagAll(): Workload {
  const { world, Position, Velocity } = movingWorld(TAGGED_WORLD, true);
  const Selected = world.register_tag();
  const [untagged, tagged] = [world.query(Position, Velocity).not(Selected), world.query(Selected)];
  // A query shows an archetype through a narrower type than the batch calls take.
  type Whole = Parameters<typeof world.batch_remove_component>[0];
  const add = (archetype: Archetype): void => world.batch_add_component(archetype as Whole, Selected);
  const remove = (archetype: Archetype): void => world.batch_remove_component(archetype as Whole, Selected);
  let total = 0;
  const step = (): void => {
    untagged.for_each(add);
    total = (total + tagged.count()) | 0;
    tagged.for_each(remove);
  };
  return { step, checksum: () => weighted([total, tagged.count()]) };
}
