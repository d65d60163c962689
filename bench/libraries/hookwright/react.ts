import { createRequire } from 'node:module';
import { component, type Entity, f32, u8 } from 'hookwright';
import { refresh, useComponent, WorldProvider } from 'hookwright/react';
import { createElement, type ReactNode } from 'react';
import type { Workload } from '../../harness/timing.js';
import { worldFor } from './worlds.js';

export { warmUp } from './warm-up.js';

const Unit = component('Unit', { health: f32, hunger: f32, rank: u8 });

const ENTITIES = 100_000;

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

/** The checksum is the sum of the health in the rows that were redrawn, once some have been hurt. */
export function refreshRows(rows: number): Workload {
  const world = worldFor(ENTITIES);
  const { health } = world.columns(Unit);
  const shown: Entity[] = [];
  world.spawnBatch(ENTITIES, Unit, (slot, k, entity) => {
    health[slot] = (k % 97) + 0.5;
    if (k % (ENTITIES / rows) === 0) shown.push(entity);
  });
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
      for (let k = 0; k < rows; k += 7) health[world.slotOf(shown[k])] -= 1;
      flushSync(() => refresh(world));
      return drawn;
    },
  };
}
