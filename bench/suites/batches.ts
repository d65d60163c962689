/** Many entities in one call, in worlds that hold others like them. A rival uses its own batch calls where it has any. */
import { BEVY, isInPeersFolder, moduleOf } from '../harness/libraries.js';
import { OURS, type Scenario, type Suite } from '../harness/suite.js';
import { portable } from '../harness/timed.js';
import { BATCH, type BatchLibrary, type Setting, TAGGED_WORLD } from '../scenarios/batches.js';
import { countMoving } from '../scenarios/core.js';

const SINGLE = `${OURS}:single`;

function module(contender: string): string {
  if (isInPeersFolder(contender)) return `peers/${contender}-batches.ts`;
  return moduleOf(contender === OURS ? `${OURS}:batches` : contender);
}

function wave(name: string, setting: Setting, work: string, ...others: string[]): Scenario {
  return portable<BatchLibrary>({
    name,
    work,
    contenders: [OURS, SINGLE, ...others],
    module,
    operations: 2 * BATCH,
    call: ['batch', setting],
    structural: true,
  });
}

const scenarios = [
  wave(
    'batch_100k',
    'plain',
    'Beside 100,000 entities with position and velocity, spawn 100,000 more with values of their own, sum all by query, and despawn the new ones. Ours is `spawnBatch` with `fill`, and `despawnAll` of a list. `:init` has an `init` and a tag in their place, and `:single` makes one call per entity. Per spawn or despawn.',
    `${OURS}:init`,
    BEVY,
    'piecs',
  ),
  wave(
    'batch_100k_churned',
    'churned',
    'The same, where the free slots lie at random among the others.',
    BEVY,
    'piecs',
  ),
  wave(
    'batch_100k_hooked',
    'hooked',
    'The same as the first, with counting add and remove hooks on the velocity.',
    BEVY,
  ),
  portable<BatchLibrary>({
    name: 'tag_all',
    work: 'Give a tag to the random half of 20,000 churned entities that have a velocity, count them, and take it away. Ours is `insertAll` and `removeAll`. Per add or remove.',
    contenders: [OURS, SINGLE, BEVY, 'oecs'],
    module,
    operations: () => 2 * countMoving(TAGGED_WORLD),
    call: ['tagAll'],
    structural: true,
  }),
];

export const batches: Suite = {
  name: 'batches',
  title: 'Batches',
  scenarios,
  targets: [
    { row: 'batch_100k', times: 1.5, rivals: ['piecs'] },
    { row: 'batch_100k_churned', times: 2, of: 'batch_100k_churned:single' },
    { row: 'batch_100k_hooked', times: 1.5, of: 'batch_100k_hooked:single' },
    { row: 'tag_all', times: 5, of: 'tag_all:single' },
  ],
};
