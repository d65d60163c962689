/** Work that a design of bitsets and sorted match lists could be expected to do badly, against bitECS's sparse sets. */
import { OURS, type Scenario, type Suite } from '../harness/suite.js';
import { alsoEmpty, busyTargets, type TimedScenario, timed } from '../harness/timed.js';
import { ENTERING, FEW, type ScalingLibrary } from '../scenarios/scaling.js';
import { CROWD, MILLION, TYPED_ENTITIES, type WeakSpotLibrary } from '../scenarios/weak-spots.js';

function weakSpot(scenario: Omit<TimedScenario<WeakSpotLibrary>, 'contenders'>): Scenario {
  return alsoEmpty(timed({ ...scenario, contenders: [OURS, 'bitecs'] }));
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

interface Scaling {
  readonly name: string;
  readonly work: string;
  readonly workload: keyof ScalingLibrary;
  /** The name of the row at the larger size. */
  readonly variant: string;
  readonly sizes: readonly [small: number, large: number];
  operations(size: number): number;
}

const SCALINGS: readonly Scaling[] = [
  {
    name: 'despawn_all_100',
    work: 'Despawn all of 100 entities, and spawn them again. `:once-huge` is a world that once held 1,000,000. Per round.',
    workload: 'despawnAll',
    variant: 'once-huge',
    sizes: [FEW, MILLION],
    operations: () => 1,
  },
  {
    name: 'replacing_load_100',
    work: 'Load 100 entities in place of 100, in the same two worlds. Per load.',
    workload: 'replacingLoad',
    variant: 'once-huge',
    sizes: [FEW, MILLION],
    operations: () => 1,
  },
  {
    name: 'on_enter',
    work: 'Spawn and despawn an entity that one `onEnter` observer hears of. `:crowded` has 1,000 more, on other components. Per entity.',
    workload: 'enter',
    variant: 'crowded',
    sizes: [0, 1000],
    operations: () => ENTERING,
  },
  {
    name: 'add_systems',
    work: 'Make an App, give it 50 systems by one `addSystems` each, and run a frame. `:500` has 500. Per system.',
    workload: 'addSystems',
    variant: '500',
    sizes: [50, 500],
    operations: (size) => size,
  },
];

function atBothSizes({ name, work, workload, variant, sizes, operations }: Scaling): Scenario {
  const contenders = [OURS, `${OURS}:${variant}`];
  const [small, large] = sizes.map((size) =>
    timed<ScalingLibrary>({
      name,
      work,
      contenders,
      module: () => 'libraries/hookwright/scaling.ts',
      operations: operations(size),
      build: (library) => library[workload](size),
    }),
  );
  return { ...small, measure: (contender, effort) => (contender === OURS ? small : large).measure(contender, effort) };
}

/** Published, as the price of match lists in slot order, and of typed ones. */
const WITHOUT_TARGET = ['one_change_1m_fetch', 'ten_kinds_interleaved'];
const targeted = scenarios.filter(({ name }) => !WITHOUT_TARGET.includes(name));

export const weakSpots: Suite = {
  name: 'weak-spots',
  title: 'Weak spots',
  scenarios: [...scenarios, ...SCALINGS.map(atBothSizes)],
  targets: [
    ...targeted.map(({ name }) => ({ row: name, times: 1, rivals: ['bitecs'] })),
    { row: 'counting_observer_100k', within: 2, of: 'counting_observer_10k' },
    ...SCALINGS.map(({ name, variant }) => ({ row: `${name}:${variant}`, within: 2, of: name })),
    ...busyTargets(targeted),
  ],
};
