/**
 * The common scenarios, against every peer. entity_cycle and add_remove are those
 * of the public suite noctjs/ecs-benchmark. Every library takes its queries and columns once, in set-up, and loops
 * over them directly. Structural changes are one call per entity, and batches.ts has the others.
 */
import { BEVY, PEERS } from '../harness/libraries.js';
import { OURS, type Suite, type Target } from '../harness/suite.js';
import { portable } from '../harness/timed.js';
import { type CoreLibrary, countMoving } from '../scenarios/core.js';

const LOOPS = [OURS, `${OURS}:kernel`, BEVY, ...PEERS];
const CALLS = [OURS, BEVY, ...PEERS];
const WITH_CALLBACKS = [BEVY, 'bitecs', 'koota'];

function ahead(times: number, rivals: readonly string[], ...rows: string[]): Target[] {
  return rows.map((row) => ({ row, times, rivals }));
}

const scenarios = [
  portable<CoreLibrary>({
    name: 'move_100k',
    work: 'position += velocity × dt on 100,000 entities, two f32 fields each. Per entity.',
    contenders: LOOPS,
    operations: 100_000,
    call: ['move', 100_000, false],
  }),
  portable<CoreLibrary>({
    name: 'move_100k_churned',
    work: 'The same on 100,000, a random half lacking velocity, after 50 rounds of replacing a random 20%. Per entity moved.',
    contenders: LOOPS,
    operations: () => countMoving(100_000),
    call: ['move', 100_000, true],
  }),
  portable<CoreLibrary>({
    name: 'entity_cycle',
    work: 'For each of 1,000 entities with A, spawn one with B and its value. Query B and despawn them. Per spawn or despawn.',
    contenders: CALLS,
    operations: 2000,
    call: ['entityCycle'],
    structural: true,
  }),
  portable<CoreLibrary>({
    name: 'add_remove',
    work: 'Add the tag B to each of 1,000 entities with A. Query B and remove it. Per add or remove.',
    contenders: CALLS,
    operations: 2000,
    call: ['addRemove', 0],
    structural: true,
  }),
  portable<CoreLibrary>({
    name: 'add_remove_50q',
    work: 'The same, with 50 more queries that name B, whose matches are all fetched after each half: ours by `matches()`. Each also names a tag that one other entity holds, and 25 match.',
    contenders: CALLS,
    operations: 2000,
    call: ['addRemove', 50],
    structural: true,
  }),
  portable<CoreLibrary>({
    name: 'hooks_cycle',
    work: 'Add B with a value to 1,000 entities and remove it, with a counting callback on each. Per add or remove.',
    contenders: [OURS, `${OURS}:queued`, ...WITH_CALLBACKS],
    operations: 2000,
    call: ['hooksCycle'],
    structural: true,
  }),
  portable<CoreLibrary>({
    name: 'spawn_despawn_100k',
    work: 'Spawn 100,000 entities with position and velocity set, sum them by query, despawn all. Per spawn or despawn.',
    contenders: CALLS,
    operations: 200_000,
    call: ['spawnDespawn', 100_000],
    structural: true,
  }),
];

export const core: Suite = {
  name: 'core',
  title: 'Iteration and structural changes',
  scenarios,
  targets: [
    ...ahead(1, ['bitecs'], 'move_100k', 'move_100k_churned'),
    ...ahead(5, PEERS, 'move_100k:kernel'),
    ...ahead(4, PEERS, 'move_100k_churned:kernel'),
    ...ahead(0.9, PEERS, 'move_100k'),
    ...ahead(1.3, PEERS, 'move_100k_churned'),
    ...ahead(1, [BEVY], 'move_100k:kernel'),
    ...ahead(1.3, [BEVY], 'entity_cycle', 'spawn_despawn_100k'),
    ...ahead(3, [BEVY], 'add_remove'),
    ...ahead(2, [BEVY], 'hooks_cycle'),
    ...ahead(1, ['piecs'], 'add_remove_50q'),
  ],
};
