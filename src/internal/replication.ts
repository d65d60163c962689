import type { Entity } from '../core/api/entity.js';
import { eventAction } from '../core/lifecycle/event-action.js';
import { cancelSpawn } from '../core/lifecycle/spawn.js';
import type { Value } from '../core/schema/value.js';
import { stateOf } from '../core/world/world.js';
import type { Core } from './core.js';

/** Runs one event type's observers, and leaves their commands and faults to the rewrite that it is part of. */
export interface EventTrigger {
  apply(target: Entity, values: Value): void;
}

/** For the type of this value. Its first use allocates, so get it ahead of a rewrite. */
export function eventTriggerOf(core: Core, value: Value): EventTrigger {
  return eventAction(stateOf(core.world), value);
}

/** Ends a reservation and leaves its handle dead. Unlike after `giveBack`, no later spawn gets the same handle. */
export function abandon(core: Core, reserved: Entity): void {
  cancelSpawn(stateOf(core.world), reserved);
}
