/**
 * The common scenarios, against every peer. packed_5, simple_iter, frag_iter, entity_cycle and add_remove are those
 * of the public suite noctjs/ecs-benchmark. Every library takes its queries and columns once, in set-up, and loops
 * over them directly. Structural changes are one call per entity, except in our `:batch` and `:init` rows; oecs's calls that
 * move a whole archetype are not used.
 */
import { PEERS } from '../harness/libraries.js';
import { OURS, type Suite, type Target } from '../harness/suite.js';
import { timed } from '../harness/timed.js';
import { type CoreLibrary, countMoving } from '../scenarios/core.js';

const LOOPS = [OURS, `${OURS}:kernel`, ...PEERS];
const CALLS = [OURS, ...PEERS];
const WITH_CALLBACKS = ['bitecs', 'koota', 'elics'];
/** piecs has neither generations nor storage, so it does less on each spawn and despawn. */
const ALL_BUT_PIECS = PEERS.filter((peer) => peer !== 'piecs');

function ahead(times: number, rivals: readonly string[], ...rows: string[]): Target[] {
  return rows.map((row) => ({ row, times, rivals }));
}

export const core: Suite = {
  name: 'core',
  title: 'Iteration and structural changes',
  scenarios: [
    timed<CoreLibrary>({
      name: 'packed_5',
      work: '1,000 entities with A to E, one i32 each. Five systems each double one. Per entity visited.',
      contenders: LOOPS,
      operations: 5000,
      build: (library) => library.packed5(),
    }),
    timed<CoreLibrary>({
      name: 'simple_iter',
      work: '1,000 entities each of AB, ABC, ABCD and ABCE. Swap A and B, C and D, C and E. Per entity visited.',
      contenders: LOOPS,
      operations: 6000,
      build: (library) => library.simpleIter(),
    }),
    timed<CoreLibrary>({
      name: 'frag_iter',
      work: '26 kinds, A to Z, of 100 entities, all with Data. Double Data, then Z. Per entity visited.',
      contenders: LOOPS,
      operations: 2700,
      build: (library) => library.fragIter(),
    }),
    timed<CoreLibrary>({
      name: 'move_100k',
      work: 'position += velocity × dt on 100,000 entities, two f32 fields each. Per entity.',
      contenders: LOOPS,
      operations: 100_000,
      build: (library) => library.move(100_000, false),
    }),
    timed<CoreLibrary>({
      name: 'move_1m',
      work: 'The same on 1,000,000 entities.',
      contenders: LOOPS,
      operations: 1_000_000,
      build: (library) => library.move(1_000_000, false),
    }),
    timed<CoreLibrary>({
      name: 'move_100k_churned',
      work: 'The same on 100,000, a random half lacking velocity, after 50 rounds of replacing a random 20%. Per entity moved.',
      contenders: LOOPS,
      operations: () => countMoving(100_000),
      build: (library) => library.move(100_000, true),
    }),
    timed<CoreLibrary>({
      name: 'entity_cycle',
      work: 'For each of 1,000 entities with A, spawn one with B and its value. Query B and despawn them. Per spawn or despawn.',
      contenders: CALLS,
      operations: 2000,
      build: (library) => library.entityCycle(),
    }),
    timed<CoreLibrary>({
      name: 'add_remove',
      work: 'Add the tag B to each of 1,000 entities with A. Query B and remove it. Per add or remove.',
      contenders: CALLS,
      operations: 2000,
      build: (library) => library.addRemove(0),
    }),
    timed<CoreLibrary>({
      name: 'add_remove_50q',
      work: 'The same, with 50 more queries that name B, all counted after each half. 25 of them match the entities.',
      contenders: CALLS,
      operations: 2000,
      build: (library) => library.addRemove(50),
    }),
    timed<CoreLibrary>({
      name: 'hooks_cycle',
      work: 'Add B with a value to 1,000 entities and remove it, with a counting callback on each. Per add or remove.',
      contenders: [OURS, `${OURS}:queued`, ...WITH_CALLBACKS],
      operations: 2000,
      build: (library) => library.hooksCycle(),
    }),
    timed<CoreLibrary>({
      name: 'spawn_despawn_100k',
      work: 'Spawn 100,000 entities with position and velocity set, sum them by query, despawn all. Per spawn or despawn.',
      contenders: [OURS, `${OURS}:batch`, `${OURS}:init`, ...PEERS],
      operations: 200_000,
      build: (library) => library.spawnDespawn(100_000),
    }),
  ],
  targets: [
    ...ahead(1, ['bitecs'], 'packed_5', 'simple_iter', 'frag_iter', 'move_100k', 'move_1m', 'move_100k_churned'),
    ...ahead(10, ['bitecs'], 'entity_cycle', 'add_remove', 'hooks_cycle', 'spawn_despawn_100k'),
    ...ahead(5, PEERS, 'packed_5:kernel', 'simple_iter:kernel', 'frag_iter:kernel', 'move_100k:kernel'),
    ...ahead(4, PEERS, 'move_1m:kernel', 'move_100k_churned:kernel'),
    ...ahead(0.9, PEERS, 'packed_5', 'simple_iter', 'frag_iter', 'move_100k', 'move_1m'),
    ...ahead(1.3, PEERS, 'move_100k_churned'),
    ...ahead(1.5, PEERS, 'add_remove', 'add_remove_50q'),
    ...ahead(6, WITH_CALLBACKS, 'hooks_cycle'),
    ...ahead(4, WITH_CALLBACKS, 'hooks_cycle:queued'),
    ...ahead(2.5, ALL_BUT_PIECS, 'entity_cycle', 'spawn_despawn_100k'),
    ...ahead(1.5, ['piecs'], 'spawn_despawn_100k:batch'),
  ],
};
