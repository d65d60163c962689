import type { Definition } from '../core/schema/component.js';
import { stateOf } from '../core/world/world.js';
import { SimulationCheckpoint } from '../gameplay/app/checkpoint.js';
import { isMachine } from '../gameplay/app/states.js';
import { Time, Timing } from '../gameplay/app/time.js';
import { hasUnheardChanges } from '../gameplay/change/on-change.js';
import { type Simulation, simulations } from '../gameplay/change/simulation.js';
import { pairTypeOf } from '../gameplay/pairs/pair-type.js';
import { isLink, relationOf } from '../gameplay/relations/relation.js';
import type { Core } from './core.js';

export { App } from '../gameplay/app/app.js';
export { isMachine, pairTypeOf, type Simulation, type SimulationCheckpoint, Time, Timing };

// What a timeline needs of the App, of inboxes and of pairs. None of it needs the world to have them.

export function simulationOf(core: Core): Simulation {
  return simulations.of(stateOf(core.world));
}

/** Room for the count of fixed steps, the states and the simulation's inboxes. */
export function simulationCheckpoint(core: Core): SimulationCheckpoint {
  return new SimulationCheckpoint(stateOf(core.world));
}

/** Whether an `onChange` observer has marks still to hear. */
export function hasUnheardMarks(core: Core): boolean {
  return hasUnheardChanges(stateOf(core.world));
}

export function isClock(resource: unknown): boolean {
  return resource === Time || resource === Timing;
}

/** All that listing a component stands for: both sides of a relationship, or the five components of a pair type. */
export function partsOf(definition: Definition): readonly Definition[] {
  const relation = relationOf(definition);
  return pairTypeOf(definition)?.definitions ?? (relation ? [relation.link, relation.backlink] : [definition]);
}

export function isPairLink(definition: Definition): boolean {
  return isLink(definition) && pairTypeOf(definition) !== null;
}
