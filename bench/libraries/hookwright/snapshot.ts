import { load, save } from 'hookwright/snapshot';
import { populate } from '../../scenarios/core.js';
import type { Saver } from '../../scenarios/snapshot.js';
import { emptyWorldFor, Position, positionChecksum, spawnerFor, sumOver, Velocity } from './worlds.js';

const OPTIONS = { components: [Position, Velocity] };

export function saver(count: number): Saver {
  const source = emptyWorldFor(count);
  populate(count, false, spawnerFor(source));
  return {
    save: () => save(source, OPTIONS).buffer,
    load(bytes) {
      const world = emptyWorldFor(count);
      const handles = load(world, bytes, OPTIONS);
      return () => positionChecksum(world) + sumOver(world.query(Velocity), world.columns(Velocity).y) + handles.size;
    },
  };
}
