/** Work that a design of bitsets and sorted match lists could be expected to do badly, against bitECS's sparse sets. */
import { OURS, type Scenario, type Suite } from '../harness/suite.js';
import { type TimedScenario, timed } from '../harness/timed.js';
import { CROWD, TYPED_ENTITIES, type WeakSpotLibrary } from '../scenarios/weak-spots.js';

function weakSpot(scenario: Omit<TimedScenario<WeakSpotLibrary>, 'contenders'>): Scenario {
  return timed({ ...scenario, contenders: [OURS, 'bitecs'] });
}

const scenarios = [
  weakSpot({
    name: 'sparse_100_of_1m',
    work: 'Move the 100 entities with a tag, spread evenly among 1,000,000 that have position and velocity. Per frame.',
    operations: 1,
    build: (library) => library.sparse(false),
  }),
  weakSpot({
    name: 'sparse_100_of_1m_changing',
    work: 'The same, while each frame also replaces one of the other entities. Per frame.',
    operations: 1,
    build: (library) => library.sparse(true),
  }),
  weakSpot({
    name: 'one_change_1m_iterate',
    work: 'One of 1,000,000 entities loses its velocity, or gets it back. Then all that have one move. Per frame.',
    operations: 2,
    build: (library) => library.oneChange(true),
  }),
  weakSpot({
    name: 'one_change_1m_fetch',
    work: 'The same change, but the frame only fetches the list of matches and its length. Per frame.',
    operations: 2,
    build: (library) => library.oneChange(false),
  }),
  weakSpot({
    name: 'churn_1_percent',
    work: 'Despawn a random 1,000 of 100,000 entities, spawn 1,000, and move them all. Per frame.',
    operations: 1,
    build: (library) => library.churn(),
  }),
  weakSpot({
    name: 'counting_observer_10k',
    work: 'Spawn 10,000 entities while an observer counts their query on every spawn, then despawn them. Per entity.',
    operations: CROWD / 10,
    build: (library) => library.countingObserver(CROWD / 10),
  }),
  weakSpot({
    name: 'counting_observer_100k',
    work: 'The same with 100,000. If the whole is linear, the cost per entity is the same.',
    operations: CROWD,
    build: (library) => library.countingObserver(CROWD),
  }),
  weakSpot({
    name: 'despawn_1000_types',
    work: 'Spawn and despawn 10,000 entities, each with a position and three of 1,000 tags. Per spawn or despawn.',
    operations: 2 * TYPED_ENTITIES,
    build: (library) => library.manyTypes(),
  }),
  weakSpot({
    name: 'ten_kinds_interleaved',
    work: '100,000 entities of ten kinds, spawned in turn. Ten systems each move one kind by its own speed. Per entity.',
    operations: CROWD,
    build: (library) => library.tenKinds(),
  }),
  weakSpot({
    name: 'system_14_columns',
    work: 'One particle system over 14 f32 columns, nine of them written, on 100,000 entities. Per entity.',
    operations: CROWD,
    build: (library) => library.wide(),
  }),
  weakSpot({
    name: 'game_frame',
    work: '200 ships with 800 linked turrets and 10,000 bullets, 200 fired and 200 landing in a frame. Hooks keep a ledger, damage bubbles, and dead ships take their turrets with them. bitECS keeps its links in a column and calls a function for the event. Per frame.',
    operations: 1,
    build: (library) => library.gameFrame(),
  }),
];

export const weakSpots: Suite = {
  name: 'weak-spots',
  title: 'Weak spots',
  scenarios,
  targets: [
    ...scenarios.map(({ name }) => ({ row: name, times: 1, rivals: ['bitecs'] })),
    { row: 'counting_observer_100k', within: 2, of: 'counting_observer_10k' },
  ],
};
