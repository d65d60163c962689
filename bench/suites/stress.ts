/** The load of `npm run stress`, against bare arrays, to show what the bookkeeping round each hook costs. */
import { OURS, type Suite } from '../harness/suite.js';
import { alsoEmpty, busyTargets, portable } from '../harness/timed.js';
import type { Workload } from '../harness/timing.js';
import { type Load, parseOptions } from '../stress/options.js';

const scenarios = [1, 4, 16].map((hooks) => {
  const { load } = parseOptions(['--hooks', String(hooks)]);
  const work =
    hooks === 1
      ? 'Replace a random 10,000 of 100,000 entities. Each has a position, a velocity and one component whose add and remove hooks keep a ledger. The bare arrays do the same writes and calls, and nothing else. Per spawn or despawn.'
      : `The same with ${hooks} such components.`;
  return alsoEmpty(
    portable<{ stress(load: Load): Workload }>({
      name: `stress_${hooks}_hooked`,
      work,
      contenders: [OURS, 'bare-arrays'],
      operations: 2 * load.churn,
      call: ['stress', load],
    }),
  );
});

export const stress: Suite = { name: 'stress', title: 'The stress load', scenarios, targets: busyTargets(scenarios) };
