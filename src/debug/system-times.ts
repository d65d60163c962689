import type { DeferredWorld } from '../core/api/world.js';
import { Time } from '../internal/data.js';
import type { Sink } from './cause-tracer.js';

/** How many of a system's latest frames count: five seconds' worth at 60 Hz. */
const WINDOW = 300;

/** In milliseconds. */
export interface SystemTime {
  readonly name: string;
  readonly mean: number;
  readonly peak: number;
  /** It has not run since the last reading. */
  readonly isIdle: boolean;
}

class Samples {
  /** A ring of the times of the frames in which the system ran. */
  readonly times: number[] = [];
  at = -1;
  /** The frame that `times[at]` is of, or -1 once that has been read. */
  frame = -1;
}

/**
 * Each system's time per frame, the flush of its commands included. Only the frames in which it ran count, so a pause
 * keeps its figures. Systems of one name add up.
 */
export class SystemTimes implements Sink {
  private readonly samples = new Map<string, Samples>();

  constructor(private readonly world: DeferredWorld) {}

  time(system: string, milliseconds: number): void {
    const samples = this.samples.get(system) ?? new Samples();
    const frame = this.world.hasResource(Time) ? this.world.resource(Time).frame : 0;
    this.samples.set(system, samples);
    if (samples.frame !== frame) {
      samples.frame = frame;
      samples.at = (samples.at + 1) % WINDOW;
      samples.times[samples.at] = 0;
    }
    samples.times[samples.at] += milliseconds;
  }

  /** In the order in which they first ran. */
  read(): SystemTime[] {
    return [...this.samples].map(([name, samples]) => {
      const { times, frame } = samples;
      samples.frame = -1;
      const mean = times.reduce((sum, time) => sum + time) / times.length;
      return { name, mean, peak: Math.max(...times), isIdle: frame < 0 };
    });
  }
}
