/**
 * Times a workload that runs outside this process: in Rust, or on another JavaScript host. It is checked, warmed and
 * sampled as timing.ts does it, and by its own clock. It answers each request with a list of numbers: `checksum`,
 * `trace`, and `sample STEPS MS`, which times runs of that many steps, in nanoseconds, for that long and at least once.
 */
import type { Effort, Measurement } from './suite.js';
import { BUDGETS, CHECKED_STEPS, type Sampler, sampleInTurns, TURN_MS } from './timing.js';

export type Remote = (request: string) => Promise<number[]>;

/** Several remotes share this process's turns. */
export async function timeRemotes(
  remotes: readonly Remote[],
  operations: number,
  effort: Effort,
): Promise<Measurement[]> {
  const checksums: number[] = [];
  const samplers: Sampler[] = [];
  for (const ask of remotes) {
    await ask(`sample ${CHECKED_STEPS} 0`);
    checksums.push(...(await ask('checksum')));
    // A browser's clock is too coarse to time one short step, so this takes their mean.
    const { length } = await ask(`sample 1 ${BUDGETS[effort].warmMs}`);
    samplers.push({ stepMs: BUDGETS[effort].warmMs / length, sample: (steps) => ask(`sample ${steps} ${TURN_MS}`) });
  }
  const times = await sampleInTurns(samplers, effort);
  return times.map((time, k) => ({ value: time / operations, checksum: checksums[k] }));
}
