/**
 * How every contender is timed. A fresh workload takes three steps and gives its checksum. It then runs untimed
 * until the JIT has settled. mitata times samples of at least a millisecond each, over several short turns (see
 * turns.ts). The figure is the lowest decile of all the samples: a busy machine only ever adds time, and unlike the
 * minimum it does not rest on one lucky sample. It leaves out rare long pauses, which favours those that allocate.
 * Heap bytes are counted in a last pass, apart from the timing.
 */
import { measure } from 'mitata';
import { heapActivityOf } from '../support/heap.js';
import type { Effort, Measurement } from './suite.js';
import { endTurn } from './turns.js';
import { mixCallees, repeat, type Workload } from './workload.js';

export type { Workload };

/** Odd, so that swaps do not cancel out. */
export const CHECKED_STEPS = 3;
const SAMPLE_MS = 1;
export const TURN_MS = 25;
/** A workload whose one step overruns a turn takes fewer turns, but at least this many. */
const FEWEST_TURNS = 4;
export const BUDGETS = {
  quick: { warmMs: 100, turns: 4, heapMs: 10 },
  full: { warmMs: 200, turns: 12, heapMs: 20 },
};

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

export interface Sampler {
  /** Roughly how long a step takes. */
  readonly stepMs: number;
  /** The nanoseconds that each of one turn's samples took. */
  sample(steps: number): Promise<number[]>;
}

/** Nanoseconds per step, for each. */
export async function sampleInTurns(samplers: readonly Sampler[], effort: Effort): Promise<number[]> {
  const steps = samplers.map(({ stepMs }) => Math.ceil(SAMPLE_MS / stepMs));
  const shortest = Math.min(...samplers.map(({ stepMs }) => stepMs));
  const turns = Math.max(FEWEST_TURNS, Math.ceil(BUDGETS[effort].turns * Math.min(1, TURN_MS / shortest)));
  const samples = samplers.map((): number[] => []);
  for (let turn = 0; turn < turns; turn++) {
    await endTurn();
    for (const [k, { sample }] of samplers.entries()) samples[k].push(...(await sample(steps[k])));
  }
  return samples.map((each, k) => each.sort((a, b) => a - b)[Math.floor(each.length / 10)] / steps[k]);
}

/** Nanoseconds and heap bytes per operation, where one step is `operations` operations. */
export async function time(workload: Workload, operations: number, effort: Effort): Promise<Measurement> {
  const { warmMs, heapMs } = BUDGETS[effort];
  const { step } = workload;
  mixCallees();
  repeat(step, CHECKED_STEPS);
  const checksum = workload.checksum();
  if (!Number.isFinite(checksum)) throw new Error(`The checksum is ${checksum}.`);

  const stepMs = settle(step, warmMs);
  const sample = (steps: number): Promise<number[]> => sampleOneTurn(() => repeat(step, steps));
  const [stepNs] = await sampleInTurns([{ stepMs, sample }], effort);

  await endTurn();
  const heapSteps = Math.ceil(heapMs / stepMs);
  const bytes = Math.max(0, bytesIn(step, heapSteps) - bytesIn(step, 0)) / (heapSteps * operations);
  return { value: stepNs / operations, bytes, checksum };
}
