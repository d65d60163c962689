import type { DeferredWorld } from '../core/api/world.js';
import { Time } from '../internal/data.js';
import type { Sink } from './cause-tracer.js';

/** Milliseconds per frame for each system, the flush of its commands included. Systems of one name add up. */
export class SystemTimes implements Sink {
  private readonly totals = new Map<string, number>();
  private means: [system: string, milliseconds: number][] = [];
  private lastFrame: number;

  constructor(private readonly world: DeferredWorld) {
    this.lastFrame = this.frame();
  }

  time(system: string, milliseconds: number): void {
    this.totals.set(system, (this.totals.get(system) ?? 0) + milliseconds);
  }

  /** The means over the frames since the last reading. With none, as in a paused game, the last reading again. */
  read(): readonly [system: string, milliseconds: number][] {
    const frames = this.frame() - this.lastFrame;
    if (frames > 0) {
      this.lastFrame += frames;
      this.means = [...this.totals].map(([system, total]) => [system, total / frames]);
      for (const system of this.totals.keys()) this.totals.set(system, 0);
    }
    return this.means;
  }

  private frame(): number {
    return this.world.hasResource(Time) ? this.world.resource(Time).frame : 0;
  }
}
