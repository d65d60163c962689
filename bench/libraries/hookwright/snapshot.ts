import { load, save } from 'hookwright/snapshot';
import type { Saver } from '../../scenarios/snapshot.js';
import { movingWorld, Position, positionChecksum, sumOver, Velocity, worldFor } from './worlds.js';

const OPTIONS = { components: [Position, Velocity] };

export function saver(count: number): Saver {
  const source = movingWorld(count, false);
  return {
    save: () => save(source, OPTIONS).buffer,
    load(bytes) {
      const world = worldFor(count);
      const handles = load(world, bytes, OPTIONS);
      return () => positionChecksum(world) + sumOver(world.query(Velocity), world.columns(Velocity).y) + handles.size;
    },
  };
}
