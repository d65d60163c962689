/** One entity at a time, by its handle, against the peer whose calls read most like ours. */
import { moduleOf } from '../harness/libraries.js';
import { isOurs, OURS, type Scenario, type Suite } from '../harness/suite.js';
import { portable } from '../harness/timed.js';
import { ACTORS, type EverydayLibrary } from '../scenarios/everyday.js';

const ACCESSORS = `${OURS}:accessors`;

function everydayCall(name: string, method: keyof EverydayLibrary, work: string, ...variants: string[]): Scenario {
  return portable<EverydayLibrary>({
    name,
    work,
    contenders: [OURS, ...variants, 'koota'],
    module: (contender) => (isOurs(contender) ? moduleOf(contender) : 'peers/koota-everyday.ts'),
    operations: ACTORS,
    call: [method],
  });
}

const scenarios = [
  everydayCall('get', 'get', 'Read both fields of the position of each of 1,000 entities. Per entity.', ACCESSORS),
  everydayCall('set', 'set', 'Write both, and mark the change. Per entity.', ACCESSORS),
  everydayCall('set_one', 'setOne', 'Write one, after eight components with other field names were set. Per entity.'),
  everydayCall('has', 'has', 'Ask each whether it has a velocity, as half do. Per entity.'),
  everydayCall('for_of', 'forOf', 'Loop over their query with `for…of`, and compare each handle. Per entity.'),
];

export const everyday: Suite = {
  name: 'everyday',
  title: 'Everyday calls',
  scenarios,
  targets: [
    { row: 'get:accessors', times: 4, rivals: ['koota'] },
    { row: 'set:accessors', times: 8, rivals: ['koota'] },
    { row: 'get:accessors', garbageFree: true },
    { row: 'set:accessors', garbageFree: true },
    { row: 'get', times: 0.35, rivals: ['koota'] },
    { row: 'set', times: 2, rivals: ['koota'] },
    { row: 'set_one', times: 2, rivals: ['koota'] },
    { row: 'for_of', times: 0.9, rivals: ['koota'] },
  ],
};
