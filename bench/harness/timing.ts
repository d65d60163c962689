/**
 * How every contender is timed. A fresh workload takes three steps and gives its checksum. It then runs untimed
 * until the JIT has settled, and mitata times samples of at least a millisecond each. The figure is their lower
 * quartile: a busy machine only ever adds time, and unlike the minimum it does not rest on one lucky sample.
 * Heap bytes are counted in a last pass, apart from the timing.
 */
import { measure } from 'mitata';
import { heapActivityOf } from '../support/heap.js';
import type { Effort, Measurement } from './suite.js';

export interface Workload {
  /** One round of the work, deferred work included. It can be repeated without end. */
  step(): void;
  /** Sums up the steps so far, in a way that does not depend on ids or on the order of iteration. */
  checksum(): number;
}

/** Odd, so that swaps do not cancel out. */
const CHECKED_STEPS = 3;
const SAMPLE_MS = 1;
const BUDGETS = {
  quick: { warmMs: 100, timedMs: 150, heapMs: 20, samples: 3 },
  full: { warmMs: 250, timedMs: 500, heapMs: 50, samples: 7 },
};

function repeat(step: () => void, times: number): void {
  for (let k = 0; k < times; k++) step();
}

/** A scheduler calls many systems from one site, so none is inlined into it. This makes `repeat` such a site. */
function mixCallees(): void {
  for (const step of [() => 1, () => 2, () => 3]) repeat(step, 100);
}

/** Steps for `ms`, at least once, and returns the shortest time that a step took. */
function settle(step: () => void, ms: number): number {
  let shortest = Number.POSITIVE_INFINITY;
  let now = performance.now();
  for (const end = now + ms; now < end; ) {
    const before = now;
    repeat(step, 1);
    now = performance.now();
    shortest = Math.min(shortest, now - before);
  }
  return Math.max(shortest, 1e-5);
}

/** Nanoseconds and heap bytes per operation, where one step is `operations` operations. */
export async function time(workload: Workload, operations: number, effort: Effort): Promise<Measurement> {
  const { warmMs, timedMs, heapMs, samples } = BUDGETS[effort];
  const { step } = workload;
  mixCallees();
  repeat(step, CHECKED_STEPS);
  const checksum = workload.checksum();
  if (!Number.isFinite(checksum)) throw new Error(`The checksum is ${checksum}.`);

  // Before the warm-up, not after it: a full collection can throw compiled code away.
  globalThis.gc?.();
  const stepMs = settle(step, warmMs);
  const stepsPerSample = Math.ceil(SAMPLE_MS / stepMs);
  const { p25 } = await measure(() => repeat(step, stepsPerSample), {
    min_cpu_time: timedMs * 1e6,
    min_samples: samples,
    gc: false,
    // Turns off mitata's own batches, which are thousands of steps long.
    warmup_threshold: -1,
  });

  const heapSteps = Math.ceil(heapMs / stepMs);
  const bytesIn = (steps: number): number => heapActivityOf(() => repeat(step, steps)).allocatedBytes;
  const overhead = Math.min(bytesIn(0), bytesIn(0));
  const bytes = Math.max(0, bytesIn(heapSteps) - overhead) / (heapSteps * operations);
  return { value: p25 / (stepsPerSample * operations), bytes, checksum };
}
