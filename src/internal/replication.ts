import type { Part } from '../core/api/component.js';
import type { Entity } from '../core/api/entity.js';
import { cancelSpawn } from '../core/lifecycle/spawn.js';
import type { Layout } from '../core/schema/layout.js';
import type { Store } from '../core/storage/store.js';
import { staged } from '../core/world/direct.js';
import { stateOf } from '../core/world/world.js';
import type { DispatchedEvent, Dispatcher } from '../gameplay/events/event.js';
import type { Core } from './core.js';

export { Arena } from '../core/storage/arena.js';
export { ColumnSet } from '../core/storage/columns.js';
export { RowUpdate } from '../core/storage/row-update.js';
export type { DispatchedEvent, Dispatcher };

/** It leaves commands and faults to the rewrite that it is part of. Its first use allocates, so get it ahead of that. */
export function dispatcherOf(core: Core, event: DispatchedEvent): Dispatcher {
  return event.dispatcher.of(stateOf(core.world));
}

/** Gives an entity's rows of `stores` the numbers that a spawn of these parts would, with no callback. */
export function rewriteRows(core: Core, slot: number, stores: readonly Store[], ...parts: Part[]): void {
  const state = stateOf(core.world);
  const values = staged(state, parts.length, ...parts);
  const { entries } = state.plans.of(values.layout as Layout);
  for (let i = 0; i < entries.length; i++) {
    const { store, own, at } = entries[i];
    if (stores.includes(store) && store.has(slot)) store.write(slot, own ?? values, at, 0, false);
  }
  state.staging.truncate(0, 0);
}

/** Ends a reservation and leaves its handle dead. Unlike after `giveBack`, no later spawn gets the same handle. */
export function abandon(core: Core, reserved: Entity): void {
  cancelSpawn(stateOf(core.world), reserved);
}
