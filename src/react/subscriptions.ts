import type { DeferredWorld } from '../core/api/world.js';
import type { Definition } from '../core/schema/component.js';
import { type Core, coreOf } from '../internal/core.js';
import { Extension } from '../internal/data.js';
import { type Listening, RowTable } from './row-table.js';

export interface Polled extends Listening {
  /** Whether it has changed since this was last asked. */
  poll(): boolean;
}

/** All that the mounted hooks show of one world. A refresh walks these, and never the world. */
export class Subscriptions {
  readonly polled: Polled[] = [];
  /** One for each component that has a row subscribed. */
  readonly tables: RowTable[] = [];
  private readonly due: Listening[] = [];
  private providers = 0;
  private frame = 0;

  constructor(private readonly core: Core) {}

  add(reading: Polled): void {
    reading.index = this.polled.push(reading) - 1;
  }

  delete(reading: Polled): void {
    const last = this.polled.pop() as Polled;
    if (last === reading) return;
    last.index = reading.index;
    this.polled[last.index] = last;
  }

  tableOf(definition: Definition): RowTable {
    const { tables } = this;
    const found = tables.find((table) => table.definition === definition);
    return found ?? tables[tables.push(new RowTable(this.core, definition)) - 1];
  }

  dropIfEmpty(table: RowTable): void {
    if (table.rows.length === 0) this.tables.splice(this.tables.indexOf(table), 1);
  }

  refresh(): void {
    const { polled, tables, due } = this;
    for (let i = 0; i < polled.length; i++) if (polled[i].poll()) due.push(polled[i]);
    for (let i = 0; i < tables.length; i++) tables[i].scan(due);
    // Only now, since a listener may render at once, and so subscribe, unsubscribe or refresh.
    while (due.length > 0) (due.pop() as Listening).listener?.();
  }

  /** Refreshes once a frame, however many providers ask, until each has called what this returns. */
  follow(): () => void {
    if (this.providers++ === 0) this.frame = requestAnimationFrame(this.onFrame);
    return (): void => {
      if (--this.providers === 0) cancelAnimationFrame(this.frame);
    };
  }

  private readonly onFrame = (): void => {
    this.frame = requestAnimationFrame(this.onFrame);
    this.refresh();
  };
}

export const subscriptions = /* @__PURE__ */ new Extension<Subscriptions, Core>((core) => new Subscriptions(core));

/** Looks for changes now: for tests, and for a game loop that wants its UI in step. */
export function refresh(world: DeferredWorld): void {
  subscriptions.find(coreOf(world))?.refresh();
}
