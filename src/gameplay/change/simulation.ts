import type { KeyedValues } from '../../core/schema/key.js';
import { Extension } from '../../core/storage/keyed.js';
import type { Rewindable } from '../../core/storage/rewindable.js';

/** The part of a game that a rollback runs again: the fixed steps. */
export class Simulation {
  /** Whether a fixed step, or a step of a replay, is running. */
  running = false;
  replaying = false;
  /** Whether a timeline is open. */
  isKept = false;
  /** All that a checkpoint has beside handles, rows and resources, oldest first. */
  readonly owners: Rewindable[] = [];

  /** Harmless twice. */
  remove(owner: Rewindable): void {
    if (this.owners.includes(owner)) this.owners.splice(this.owners.indexOf(owner), 1);
  }
}

export const simulations = /* @__PURE__ */ new Extension<Simulation, { readonly extensions: KeyedValues }>(
  () => new Simulation(),
);
