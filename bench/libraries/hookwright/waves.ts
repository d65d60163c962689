/** What the ways of doing the batch scenarios share. */
import { type Component, component, type Query, type World } from 'hookwright';
import type { Workload } from '../../harness/timing.js';
import { BATCH, type Setting, settle, TAGGED_WORLD } from '../../scenarios/batches.js';
import { weighted } from '../../scenarios/core.js';
import { bodySummer } from './structure.js';
import { movingWorld, Position, spawnerFor, Velocity, worldFor } from './worlds.js';

export interface Wave {
  come(): void;
  go(): void;
}

export function waveWorkload(setting: Setting, waveIn: (world: World) => Wave): Workload {
  const world = worldFor(2 * BATCH);
  let added = 0;
  let removed = 0;
  if (setting === 'hooked')
    world.registerHooks(Velocity, { onAdd: () => void added++, onRemove: () => void removed++ });
  settle(setting, spawnerFor(world));
  const { come, go } = waveIn(world);
  const sum = bodySummer(world);
  let total = 0;
  const step = (): void => {
    come();
    total += sum();
    go();
  };
  return { step, checksum: () => weighted([total, world.query(Position, Velocity).count(), added, removed]) };
}

export function taggingWorkload(
  waveIn: (world: World, tag: Component, movers: Query, tagged: Query) => Wave,
): Workload {
  const world = movingWorld(TAGGED_WORLD, true);
  const Selected = component('Selected');
  const tagged = world.query(Selected);
  const { come, go } = waveIn(world, Selected, world.query(Position, Velocity), tagged);
  let total = 0;
  const step = (): void => {
    come();
    total = (total + tagged.count()) | 0;
    go();
  };
  return { step, checksum: () => weighted([total, tagged.count()]) };
}
