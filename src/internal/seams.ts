import { KeptObservers } from '../core/lifecycle/kept-observers.js';
import { holdBack as holdBackIn, type Listeners } from '../core/lifecycle/listeners.js';
import { changeReads } from '../core/query/changes.js';
import { KeptHandles } from '../core/storage/kept-handles.js';
import { stateOf } from '../core/world/world.js';
import { type Simulation, simulations } from '../gameplay/change/simulation.js';
import type { Core } from './core.js';
import type { Store } from './data.js';

// The core's owners of state, and its seams for a world that runs its ticks again. Not methods of `Core`, so that other
// programs leave them out.

export { type KeptObservers, type Simulation, simulations };

export function keepHandles(core: Core): KeptHandles {
  return new KeptHandles(stateOf(core.world));
}

export function keepObservers(core: Core, simulated: readonly Store[], local: readonly Store[]): KeptObservers {
  return new KeptObservers(stateOf(core.world), simulated, local, simulations.of(core));
}

export function holdBack(core: Core, store: Store, isHeld: boolean): void {
  holdBackIn(stateOf(core.world).listeners, store, isHeld);
}

/** Null for the order in which the world met them. */
export function sortComponentsBy(core: Core, sort: Listeners['sortComponents']): void {
  stateOf(core.world).listeners.sortComponents = sort;
}

export function changeReadsOf(core: Core): ReturnType<typeof changeReads.of> {
  return changeReads.of(stateOf(core.world));
}
