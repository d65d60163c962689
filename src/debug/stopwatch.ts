import type { Callback } from '../internal/tracing.js';

interface Lap {
  readonly callback: Callback;
  /** How much was running when it began. */
  readonly depth: number;
  milliseconds: number;
  /** Its step has returned, and its commands are yet to end. */
  hasReturned: boolean;
}

/** Times each system with the commands that it queued, less any systems that it runs itself. */
export class Stopwatch {
  /** Innermost last. */
  private readonly laps: Lap[] = [];
  private since = 0;

  constructor(private readonly report: (system: string, milliseconds: number) => void) {}

  start(callback: Callback, depth: number): void {
    this.stop(depth);
    this.split();
    this.laps.push({ callback, depth, milliseconds: 0, hasReturned: false });
  }

  /** Something has ended, and `depth` things are still running. */
  left(depth: number, hasCommands: boolean): void {
    const lap = this.laps.at(-1);
    if (lap?.depth !== depth || lap.hasReturned) return;
    lap.hasReturned = true;
    if (!hasCommands) this.stop(depth);
  }

  /** Ends the lap of a system that has returned to this depth. */
  stop(depth: number): void {
    const lap = this.laps.at(-1);
    if (lap?.depth !== depth || !lap.hasReturned) return;
    this.split();
    this.laps.pop();
    if (!lap.callback.isSkipped) this.report(lap.callback.system as string, lap.milliseconds);
  }

  private split(): void {
    const now = performance.now();
    const lap = this.laps.at(-1);
    if (lap) lap.milliseconds += now - this.since;
    this.since = now;
  }
}
