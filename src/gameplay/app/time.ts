import type { Resource } from '../../core/api/resource.js';
import { resource } from '../../core/schema/resource.js';

/** Seconds of game time. `step` is the fixed step, as is `delta` in FixedUpdate; `alpha` is the part of one left over. */
export const Time: Resource<Readonly<{ delta: number; elapsed: number; frame: number; alpha: number; step: number }>> =
  /* @__PURE__ */ resource('Time');

/** `tick` counts the fixed steps, the one that is running included. `realDelta` is the frame's seconds before `timeScale`. */
export const Timing: Resource<Readonly<{ tick: number; realDelta: number }>> = /* @__PURE__ */ resource('Timing');

/** After a stall, a longer frame would need so many fixed steps that the next would be long too. */
const MAX_DELTA = 0.25;
/** Without it, rounding now and then gives no step to a frame of exactly one, and two to the next. */
const TOLERANCE = 1e-9;
/** How far off, in real seconds, the clock may be about a frame's length. A 75 Hz frame is just beyond it at 60 Hz. */
const JITTER = 0.003;

/**
 * Keeps the `Time` and `Timing` objects of an app. Doubles stay in fields, since one passed to a call may be boxed.
 *
 * Where frames and steps have the same length, `unspent` sits at the edge of a step, and the clock's jitter would give
 * frames of none and of two. So a frame from the clock that is about `expected` steps long runs just so many, unless
 * that leaves `unspent` more than `slack` outside its range. No time is dropped or added, so nothing drifts.
 */
export class Timer {
  readonly time = { delta: 0, elapsed: 0, frame: 0, alpha: 0, step: 0 };
  readonly timing = { tick: 0, realDelta: 0 };
  /** The length of the next frame, for the caller of `beginFrame` to set. */
  delta = 0;
  scale = 1;
  /** When the display began the next frame, in milliseconds, or NaN. A callback can run long after that. */
  began = Number.NaN;
  private elapsed = 0;
  private unspent = 0;
  private expected = 0;
  private slack = 0;
  private lastReading = Number.NaN;

  constructor(private readonly step: number) {
    this.time.step = step;
  }

  /** Sets `delta` from the clock. The first reading gives 0. */
  readClock(): void {
    const called = performance.now() / 1000;
    // A time that is far from this clock's is of another clock, or from before a stall.
    const now = Math.abs(called - this.began / 1000) < MAX_DELTA ? this.began / 1000 : called;
    this.began = Number.NaN;
    this.delta = now > this.lastReading ? now - this.lastReading : 0;
    if (!(now < this.lastReading)) this.lastReading = now;
  }

  /** The next reading of the clock does not count the time until then. */
  forgetClock(): void {
    this.lastReading = Number.NaN;
  }

  beginFrame(fromClock: boolean): void {
    const { step } = this;
    this.timing.realDelta = Math.min(this.delta, MAX_DELTA);
    this.delta = this.timing.realDelta * this.scale;
    this.elapsed += this.delta;
    this.unspent += this.delta;
    this.expected = Math.round(this.delta / step);
    const jitter = JITTER * this.scale;
    const isSteady = fromClock && this.expected > 0 && Math.abs(this.delta - this.expected * step) <= jitter;
    this.slack = isSteady ? Math.min(jitter, step / 2) : 0;
    this.time.frame++;
    this.showFrame();
  }

  /** Takes a step out of the frame's time. If there is none left, it sets `alpha`. */
  spendStep(): boolean {
    const { step } = this;
    const least = this.expected > 0 ? step - this.slack : step + this.slack;
    if (this.delta === 0 || this.unspent < least - TOLERANCE) {
      this.time.alpha = Math.min(Math.max(0, this.unspent / step), 1 - TOLERANCE);
      return false;
    }
    this.unspent -= step;
    this.expected--;
    return true;
  }

  /** Counts a fixed step, and shows it in `time`. */
  showStep(): void {
    this.time.delta = this.step;
    this.time.elapsed = ++this.timing.tick * this.step;
  }

  showFrame(): void {
    this.time.delta = this.delta;
    this.time.elapsed = this.elapsed;
  }
}
