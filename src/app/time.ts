import type { Resource } from '../api/resource.js';
import { resource } from '../schema/resource.js';

/** Seconds of game time. `step` is the fixed step, as is `delta` in FixedUpdate; `alpha` is the part of one left over. */
export const Time: Resource<Readonly<{ delta: number; elapsed: number; frame: number; alpha: number; step: number }>> =
  /* @__PURE__ */ resource('Time');

/** After a stall, a longer frame would need so many fixed steps that the next would be long too. */
const MAX_DELTA = 0.25;
/** Without it, rounding now and then gives no step to a frame of exactly one, and two to the next. */
const TOLERANCE = 1e-9;

/** Keeps the one `Time` object of an app. Doubles stay in fields, since one passed to a call may be boxed. */
export class Timer {
  readonly time = { delta: 0, elapsed: 0, frame: 0, alpha: 0, step: 0 };
  /** The length of the next frame, for the caller of `beginFrame` to set. */
  delta = 0;
  scale = 1;
  private elapsed = 0;
  private unspent = 0;
  private steps = 0;
  private lastReading = Number.NaN;

  constructor(private readonly step: number) {
    this.time.step = step;
  }

  /** Sets `delta` from the clock. The first reading gives 0. */
  readClock(): void {
    const now = performance.now() / 1000;
    this.delta = Number.isNaN(this.lastReading) ? 0 : now - this.lastReading;
    this.lastReading = now;
  }

  /** The next reading of the clock does not count the time until then. */
  forgetClock(): void {
    this.lastReading = Number.NaN;
  }

  beginFrame(): void {
    this.delta = Math.min(this.delta, MAX_DELTA) * this.scale;
    this.elapsed += this.delta;
    this.unspent += this.delta;
    this.time.frame++;
    this.showFrame();
  }

  /** Shows the next fixed step in `time`, or the whole frame again if there is none. */
  nextStep(): boolean {
    const { time, step } = this;
    if (this.unspent < step - TOLERANCE) {
      this.showFrame();
      time.alpha = Math.max(0, this.unspent / step);
      return false;
    }
    this.unspent -= step;
    time.delta = step;
    time.elapsed = ++this.steps * step;
    return true;
  }

  private showFrame(): void {
    this.time.delta = this.delta;
    this.time.elapsed = this.elapsed;
  }
}
