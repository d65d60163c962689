/** Timelines, beside a bare copy of the same columns. */
import { OURS, type Scenario, type Suite, type Target } from '../harness/suite.js';
import { timed } from '../harness/timed.js';
import type { Workload } from '../harness/workload.js';
import type { Means, RollbackLibrary } from '../scenarios/rollback.js';

const WORLD = '10,000 entities with position, velocity and health, of which each tick replaces 1%';
const [COPY, BUSY] = ['copy', 'busy'].map((means) => `${OURS}:${means}`);

function scenario(
  name: string,
  work: string,
  others: string[],
  build: (library: RollbackLibrary, means: Means) => Workload,
): Scenario {
  return timed<RollbackLibrary>({
    name,
    work,
    operations: 1,
    contenders: [OURS, COPY, ...others],
    module: () => 'libraries/hookwright/rollback.ts',
    build: (library, contender) => build(library, (contender.split(':')[1] ?? 'timeline') as Means),
  });
}

/** How many times the bare copy each row may take. */
const LIMITS = { checkpoint_10k: 2, restore_10k: 3, restore_hooks_10k: 7, checksum_10k: 6, replay_100k: 1.5 };

export const rollback: Suite = {
  name: 'rollback',
  title: 'Rollback',
  scenarios: [
    scenario(
      'checkpoint_10k',
      `Take a checkpoint of ${WORLD}, keeping ten. \`copy\` is a bare \`set\` of the five columns (180 kB), and \`busy\` lists 40 more components, with listeners. Per checkpoint.`,
      [BUSY],
      (library, means) => library.checkpoint(means),
    ),
    scenario(
      'restore_10k',
      'Go back nine ticks of that world, or forward again. Per restore.',
      [BUSY],
      (library, means) => library.restore(means, false),
    ),
    scenario(
      'restore_hooks_10k',
      'The same, with `onAdd` and `onRemove` hooks, of which a timeline calls 1,600. Per restore.',
      [],
      (library, means) => library.restore(means, true),
    ),
    scenario('checksum_10k', 'The checksum of a checkpoint of that world. Per checksum.', [], (library, means) =>
      library.checksum(means),
    ),
    scenario(
      'replay_100k',
      'Go back eight ticks of 100,000 moving entities, and run them again with a checkpoint of each. Per replay.',
      [],
      (library, means) => library.replay(means),
    ),
  ],
  targets: Object.entries(LIMITS).flatMap(([row, within]): Target[] => [
    { row, within, of: `${row}:copy` },
    { row, garbageFree: true },
  ]),
};
