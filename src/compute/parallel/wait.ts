import { Control } from './protocol.js';

/** The longest that one pause sleeps, and the most that it counts for: time in a debugger is no worker's fault. */
const SLICE_MS = 10;
const MOST_COUNTED_MS = 250;
/** Reading the clock allocates, so a thread that cannot sleep reads it only after this many looks: a millisecond or more. */
const SPINS_PER_READING = 1 << 18;
/** A few hundred microseconds: a worker's last chunk mostly ends by then, and waking from sleep is slow. */
const SPINS_BEFORE_SLEEP = 1 << 15;

function spin(control: Int32Array, done: number, spins: number): boolean {
  for (let i = 0; i < spins; i++) if (Atomics.load(control, Control.Done) !== done) return true;
  return false;
}

/** Waits for `Done` to move on from `done`. False if it has not within `timeout` milliseconds, or `hopeless` says so. */
export type Wait = (control: Int32Array, done: number, timeout: number, hopeless: () => boolean) => boolean;

export const waitAsleep: Wait = (control, done, timeout, hopeless) => {
  if (spin(control, done, SPINS_BEFORE_SLEEP)) return true;
  for (let waited = 0; waited < timeout && !hopeless(); ) {
    if (Atomics.wait(control, Control.Done, done, SLICE_MS) === 'timed-out') waited += SLICE_MS;
    if (Atomics.load(control, Control.Done) !== done) return true;
  }
  return false;
};

/** For a page's main thread, where `Atomics.wait` throws. */
export const waitSpinning: Wait = (control, done, timeout, hopeless) => {
  if (spin(control, done, SPINS_PER_READING)) return true;
  for (let waited = 0, last = performance.now(); waited < timeout && !hopeless(); ) {
    if (spin(control, done, SPINS_PER_READING)) return true;
    const now = performance.now();
    waited += Math.min(now - last, MOST_COUNTED_MS);
    last = now;
  }
  return spin(control, done, 1);
};
