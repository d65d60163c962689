import type { WorldState } from '../../core/lifecycle/state.js';
import type { Shape } from '../../core/schema/shape.js';
import { Extension } from '../../core/storage/keyed.js';
import type { Entries } from './entries.js';

/** Where an inbox is read, which decides what a rollback does to it. */
export const enum Reader {
  /** It may yet turn out to be the simulation's, so it is treated as such. */
  Unknown,
  Simulation,
  Other,
}

/** An inbox, as a rollback sees it. */
export interface Rewindable {
  /** What it listens to. It tells inboxes apart between machines. */
  readonly label: string;
  readonly shape: Shape;
  readonly limit: number;
  readonly entries: Entries;
  reader: Reader;
  beginReplay(): void;
  endReplay(): void;
}

/** The part of a game that a rollback runs again: the fixed steps. */
export class Simulation {
  /** Whether a fixed step, or a step of a replay, is running. */
  running = false;
  replaying = false;
  /** Those that are open, oldest first. */
  readonly inboxes: Rewindable[] = [];

  beginReplay(): void {
    for (let i = 0; i < this.inboxes.length; i++) this.inboxes[i].beginReplay();
    this.replaying = true;
  }

  endReplay(): void {
    this.replaying = false;
    for (let i = 0; i < this.inboxes.length; i++) this.inboxes[i].endReplay();
  }
}

export const simulations = /* @__PURE__ */ new Extension<Simulation, WorldState>(() => new Simulation());
