/** Work that a design of bitsets and sorted match lists could be expected to do badly, against bitECS's sparse sets. */
import { OURS, type Scenario, type Suite } from '../harness/suite.js';
import { type TimedScenario, timed } from '../harness/timed.js';
import { TYPED_ENTITIES, type WeakSpotLibrary } from '../scenarios/weak-spots.js';

function weakSpot(scenario: Omit<TimedScenario<WeakSpotLibrary>, 'contenders'>): Scenario {
  return timed({ ...scenario, contenders: [OURS, 'bitecs'] });
}

const scenarios = [
  weakSpot({
    name: 'sparse_100_of_1m_changing',
    work: 'Replace one of 1,000,000 entities with position and velocity, then move the 100 with a tag, spread evenly among them. Per frame.',
    operations: 1,
    build: (library) => library.sparse(),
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
    name: 'despawn_1000_types',
    work: 'Spawn and despawn 10,000 entities, each with a position and three of 1,000 tags. Per spawn or despawn.',
    operations: 2 * TYPED_ENTITIES,
    build: (library) => library.manyTypes(),
  }),
];

/** Published, as the price of match lists in slot order. */
const WITHOUT_TARGET = ['one_change_1m_fetch'];
const targeted = scenarios.filter(({ name }) => !WITHOUT_TARGET.includes(name));

export const weakSpots: Suite = {
  name: 'weak-spots',
  title: 'Weak spots',
  scenarios,
  targets: targeted.map(({ name }) => ({ row: name, times: 1, rivals: ['bitecs'] })),
};
