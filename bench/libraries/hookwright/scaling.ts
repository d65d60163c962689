/** Jobs that must cost the same however much is unrelated or gone. */
import { App, component, onEnter, system, Update, World } from 'hookwright';
import { load, save } from 'hookwright/snapshot';
import type { Workload } from '../../harness/timing.js';
import { ENTERING, FEW } from '../../scenarios/scaling.js';
import { worldFor } from './worlds.js';

export { warmUp } from './warm-up.js';

const Marked = component('Marked');

function shrunkWorld(peak: number): World {
  const world = new World({ capacity: 1_000_000 });
  world.spawnBatch(peak, Marked);
  world.despawnAll();
  world.spawnBatch(FEW, Marked);
  return world;
}

export function despawnAll(peak: number): Workload {
  const world = shrunkWorld(peak);
  const step = (): void => {
    world.despawnAll();
    world.spawnBatch(FEW, Marked);
  };
  return { step, checksum: () => world.entityCount };
}

export function replacingLoad(peak: number): Workload {
  const world = shrunkWorld(peak);
  const components = [Marked];
  const bytes = save(world, { components });
  return { step: () => void load(world, bytes, { components, replace: true }), checksum: () => world.entityCount };
}

export function enter(unrelated: number): Workload {
  const world = worldFor(1);
  let entered = 0;
  world.observe(onEnter(Marked), () => {
    entered = (entered + 1) | 0;
  });
  for (let n = 0; n < unrelated; n++) world.observe(onEnter(component(`Other${n}`)), () => void entered--);
  const step = (): void => {
    for (let k = 0; k < ENTERING; k++) world.despawn(world.spawn(Marked));
  };
  return { step, checksum: () => entered };
}

export function addSystems(count: number): Workload {
  let ran = 0;
  const systems = Array.from({ length: count }, (_, n) => system(`system${n}`, () => () => void ran++));
  const step = (): void => {
    ran = 0;
    const app = new App({ capacity: 64, memory: 'plain' });
    for (const each of systems) app.addSystems(Update, each);
    app.update(0);
  };
  return { step, checksum: () => ran / count };
}
