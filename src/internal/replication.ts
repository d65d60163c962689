import type { Entity } from '../core/api/entity.js';
import { cancelSpawn } from '../core/lifecycle/spawn.js';
import { stateOf } from '../core/world/world.js';
import type { DispatchedEvent, Dispatcher } from '../gameplay/events/event.js';
import type { Core } from './core.js';

export type { DispatchedEvent, Dispatcher };

/** It leaves commands and faults to the rewrite that it is part of. Its first use allocates, so get it ahead of that. */
export function dispatcherOf(core: Core, event: DispatchedEvent): Dispatcher {
  return event.dispatcher.of(stateOf(core.world));
}

/** Ends a reservation and leaves its handle dead. Unlike after `giveBack`, no later spawn gets the same handle. */
export function abandon(core: Core, reserved: Entity): void {
  cancelSpawn(stateOf(core.world), reserved);
}
