import type { Action } from '../queue/buffer.js';
import type { EventDefinition } from '../schema/event.js';
import type { Value } from '../schema/value.js';
import type { WorldState } from './state.js';

/** An event type's action in one world. */
export interface EventAction extends Action {
  /** Its index among the buffer's actions. */
  readonly index: number;
}

/** What every event type is. Worlds reach dispatch only through it, so that a program with no event leaves that out. */
export interface Dispatchable {
  /** Refuses a value that is not fit to trigger. */
  actionFor(state: WorldState, value: Value): EventAction;
}

export function eventAction(state: WorldState, value: Value): EventAction {
  return (value.event as EventDefinition & Dispatchable).actionFor(state, value);
}
