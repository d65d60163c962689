/**
 * How every contender is timed. A fresh workload takes three steps and gives its checksum. It then runs untimed
 * until the JIT has settled. mitata times samples of at least a millisecond each, over several short turns (see
 * turns.ts). The figure is the lowest decile of all the samples: a busy machine only ever adds time, and unlike the
 * minimum it does not rest on one lucky sample. It leaves out rare long pauses, which favours those that allocate.
 * Heap bytes are counted in a last pass, apart from the timing.
 */
import { setFlagsFromString } from 'node:v8';
import { measure } from 'mitata';
import { heapActivityOf } from '../support/heap.js';
import type { Effort, Measurement } from './suite.js';
import { endTurn } from './turns.js';

export interface Workload {
  /** One round of the work, deferred work included. It can be repeated without end. */
  step(): void;
  /** Sums up the steps so far, in a way that does not depend on ids or on the order of iteration. */
  checksum(): number;
}

/** Odd, so that swaps do not cancel out. */
const CHECKED_STEPS = 3;
const SAMPLE_MS = 1;
const TURN_MS = 25;
/** A workload whose one step overruns a turn takes fewer turns, but at least this many. */
const FEWEST_TURNS = 4;
const BUDGETS = {
  quick: { warmMs: 100, turns: 4, heapMs: 10 },
  full: { warmMs: 200, turns: 12, heapMs: 20 },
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

/** In nanoseconds. mitata makes one untimed call first, which refills the caches after the others' turns. */
async function sampleOneTurn(sample: () => void): Promise<number[]> {
  const { samples } = await measure(sample, {
    min_cpu_time: TURN_MS * 1e6,
    min_samples: 1,
    gc: false,
    // These turn off mitata's trimming of samples, and its batches, which are thousands of steps long.
    samples_threshold: Number.POSITIVE_INFINITY,
    warmup_threshold: -1,
  });
  return samples;
}

/** The lesser of two passes, because compiling a function allocates too, once. */
function bytesIn(step: () => void, steps: number): number {
  const pass = (): number => heapActivityOf(() => repeat(step, steps)).allocatedBytes;
  return Math.min(pass(), pass());
}

/** Nanoseconds and heap bytes per operation, where one step is `operations` operations. */
export async function time(workload: Workload, operations: number, effort: Effort): Promise<Measurement> {
  const { warmMs, turns, heapMs } = BUDGETS[effort];
  const { step } = workload;
  // V8 can swap a long loop into slower, provisional code while it runs, and then take a thousand calls to compile
  // the whole function. Whom that hits is luck. Without it, everyone is timed in the code that a game ends up in.
  setFlagsFromString('--no-use-osr');
  mixCallees();
  repeat(step, CHECKED_STEPS);
  const checksum = workload.checksum();
  if (!Number.isFinite(checksum)) throw new Error(`The checksum is ${checksum}.`);

  // Before the warm-up, not after it: a full collection can throw compiled code away.
  globalThis.gc?.();
  const stepMs = settle(step, warmMs);
  const stepsPerSample = Math.ceil(SAMPLE_MS / stepMs);
  const turnsTaken = Math.max(FEWEST_TURNS, Math.ceil(turns * Math.min(1, TURN_MS / stepMs)));
  const samples: number[] = [];
  for (let turn = 0; turn < turnsTaken; turn++) {
    await endTurn();
    samples.push(...(await sampleOneTurn(() => repeat(step, stepsPerSample))));
  }
  const decile = samples.sort((a, b) => a - b)[Math.floor(samples.length / 10)];

  await endTurn();
  const heapSteps = Math.ceil(heapMs / stepMs);
  const bytes = Math.max(0, bytesIn(step, heapSteps) - bytesIn(step, 0)) / (heapSteps * operations);
  return { value: decile / (stepsPerSample * operations), bytes, checksum };
}
