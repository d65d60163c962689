/** Queries across links, against koota's. */
import { OURS, type Scenario, type Suite } from '../harness/suite.js';
import { timed } from '../harness/timed.js';
import type { ViaLibrary } from '../scenarios/via.js';

function row(name: string, work: string, soldiers: number, rivals: readonly string[]): Scenario {
  return timed<ViaLibrary>({
    name,
    work,
    operations: soldiers,
    contenders: [OURS, ...rivals],
    module: (contender) => (contender === 'koota' ? 'peers/koota-via.ts' : 'libraries/hookwright/via.ts'),
    build: (library) => library.alerted(soldiers),
  });
}

export const via: Suite = {
  name: 'via',
  title: 'Queries across links',
  scenarios: [
    row(
      'via_50k',
      '50,000 soldiers in squads of ten, spawned singly among three other kinds and then churned. Half of the squads are on alert. Change that for 1% of them, and get the list of the soldiers whose squad is on alert. Per soldier.',
      50_000,
      ['koota'],
    ),
    row('via_500k', 'The same with 500,000, which is more entities in all than koota holds.', 500_000, []),
  ],
  targets: [
    { row: 'via_50k', times: 5, rivals: ['koota'] },
    { row: 'via_50k', garbageFree: true },
    { row: 'via_500k', within: 2, of: 'via_50k' },
  ],
};
