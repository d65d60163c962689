/** The load of `npm run stress`. */
import { BEVY, moduleOf } from '../harness/libraries.js';
import { OURS, type Scenario, type Suite } from '../harness/suite.js';
import { portable } from '../harness/timed.js';
import type { Workload } from '../harness/timing.js';
import { type Load, parseOptions } from '../stress/options.js';

function scenario(hooks: number, others: string[], work: string): Scenario {
  const { load } = parseOptions(['--hooks', String(hooks)]);
  return portable<{ stress(load: Load): Workload }>({
    name: `stress_${hooks}_hooked`,
    work,
    contenders: [OURS, ...others],
    module: (contender) => moduleOf(contender === OURS ? `${OURS}:stress` : contender),
    operations: 2 * load.churn,
    call: ['stress', load],
    structural: true,
  });
}

export const stress: Suite = {
  name: 'stress',
  title: 'The stress load',
  scenarios: [
    scenario(
      1,
      [`${OURS}:literals`, BEVY, 'bitecs'],
      'Replace a random 10,000 of 100,000 entities. Each has a position, a velocity and one component whose add and remove hooks keep a ledger. Ours spawns a bundle of drafts, and `:literals` three values such as `Position({ x, y })`. Per spawn or despawn.',
    ),
    scenario(4, [BEVY], 'The same with four such components.'),
  ],
  targets: [
    { row: 'stress_1_hooked', times: 2, rivals: [BEVY] },
    { row: 'stress_1_hooked:literals', times: 1.1, rivals: [BEVY] },
  ],
};
