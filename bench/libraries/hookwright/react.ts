import { createRequire } from 'node:module';
import { component, type Entity, f32, u8, type World } from 'hookwright';
import { refresh, useComponent, WorldProvider } from 'hookwright/react';
import { createElement, type ReactNode } from 'react';
import type { Workload } from '../../harness/timing.js';
import { ROWS } from '../../scenarios/react.js';
import { worldFor } from './worlds.js';

export { warmUp } from './warm-up.js';

const Unit = component('Unit', { health: f32, hunger: f32, rank: u8 });

/** The rows are evenly spaced, so in a large world each is in a cache line of its own. */
function populate(count: number): { world: World; shown: Entity[]; hurtSome(): void } {
  const world = worldFor(count);
  const { health, hunger, rank } = world.columns(Unit);
  const shown: Entity[] = [];
  world.spawnBatch(count, Unit, (slot, k, entity) => {
    health[slot] = (k % 97) + 0.5;
    hunger[slot] = (k % 13) / 16;
    rank[slot] = k % 5;
    if (k % (count / ROWS) === 0) shown.push(entity);
  });
  const hurtSome = (): void => {
    for (let k = 0; k < ROWS; k += 7) health[world.slotOf(shown[k])] -= 1;
  };
  return { world, shown, hurtSome };
}

/** Mounts components that draw nothing, so react-dom needs next to no document. Returns its `flushSync`. */
function mount(element: ReactNode): (run: () => void) => void {
  const require = createRequire(import.meta.url);
  const { createRoot } = require('react-dom/client');
  const { flushSync } = require('react-dom');
  Object.assign(globalThis, { window: { HTMLIFrameElement: class {} } });
  flushSync(() =>
    createRoot({ nodeType: 1, tagName: 'DIV', ownerDocument: null, addEventListener() {} }).render(element),
  );
  return flushSync;
}

/** In both workloads the checksum is the sum of the health in the rows that were redrawn, once some have been hurt. */
export function refreshRows(count: number): Workload {
  const { world, shown, hurtSome } = populate(count);
  let drawn = 0;
  const Row = ({ entity }: { entity: Entity }): null => {
    drawn += useComponent(entity, Unit)?.health ?? 0;
    return null;
  };
  const flushSync = mount(
    createElement(WorldProvider, { world }, ...shown.map((entity) => createElement(Row, { entity }))),
  );
  drawn = 0;
  return {
    step: () => refresh(world),
    checksum() {
      hurtSome();
      flushSync(() => refresh(world));
      return drawn;
    },
  };
}

export function compareByGet(count: number): Workload {
  const { world, shown, hurtSome } = populate(count);
  const last = shown.map((entity) => world.get(entity, Unit));
  let drawn = 0;
  const step = (): void => {
    for (let k = 0; k < ROWS; k++) {
      if (!world.has(shown[k], Unit)) continue;
      const now = world.get(shown[k], Unit);
      const was = last[k];
      if (now.health === was.health && now.hunger === was.hunger && now.rank === was.rank) continue;
      last[k] = now;
      drawn += now.health;
    }
  };
  return {
    step,
    checksum() {
      hurtSome();
      step();
      return drawn;
    },
  };
}
