import { flush } from '../../core/commands/flush.js';
import type { WorldState } from '../../core/lifecycle/state.js';
import { throwStageBusy } from './errors.js';
import type { SystemOrder } from './order.js';
import type { Runner } from './runner.js';

/** One stage in one app. */
export class Schedule {
  running = false;
  /** In the order run. Null after a change, until the next run. */
  private sorted: readonly Runner[] | null = null;

  constructor(
    private readonly state: WorldState,
    readonly name: string,
    public order: SystemOrder,
  ) {}

  /** To be called after each change to `order`. A run in progress keeps the order that it began with. */
  noteChange(): void {
    this.sorted = null;
  }

  requireIdle(call: string): void {
    if (this.running === true) throwStageBusy(call, this.name);
  }

  /** Runs each system and then its commands. The caller defers faults. */
  run(): void {
    if (this.sorted === null) {
      this.order = this.order.upToDate();
      this.sorted = this.order.sorted();
    }
    const { sorted, state } = this;
    this.running = true;
    try {
      for (let i = 0; i < sorted.length; i++) {
        // An earlier system may have removed it.
        if (this.sorted !== sorted && !this.order.members.has(sorted[i])) continue;
        sorted[i].run();
        flush(state);
      }
    } finally {
      this.running = false;
    }
  }
}
