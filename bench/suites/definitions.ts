import { OURS, type Scenario, type Suite } from '../harness/suite.js';
import { timed } from '../harness/timed.js';
import type { DefinitionsLibrary } from '../scenarios/definitions.js';

const TENFOLD = `${OURS}:tenfold`;

function atBothSizes(
  name: string,
  work: string,
  workload: keyof DefinitionsLibrary,
  size: number,
  perItem: boolean,
): Scenario {
  const [small, large] = [size, 10 * size].map((count) =>
    timed<DefinitionsLibrary>({
      name,
      work,
      contenders: [OURS, TENFOLD],
      module: () => 'libraries/hookwright/definitions.ts',
      operations: perItem ? count : 1,
      build: (library) => library[workload](count),
    }),
  );
  return { ...small, measure: (contender, effort) => (contender === OURS ? small : large).measure(contender, effort) };
}

const scenarios = [
  ...(['components', 'fields', 'codecs', 'migrations'] as const).map((what) =>
    atBothSizes(
      `reload_${what}`,
      `Save, and load in place, a game with 400 ${what}. \`:tenfold\` has 4,000. Per one of them.`,
      what,
      400,
      true,
    ),
  ),
  atBothSizes(
    'clone_among_siblings',
    'Clone and despawn a ship with three children that link to one target, as 10,000 others do. `:tenfold` has 100,000. Per clone.',
    'siblings',
    10_000,
    false,
  ),
];

export const definitions: Suite = {
  name: 'definitions',
  title: 'Saving and cloning in a large game',
  scenarios,
  targets: scenarios.map(({ name }) => ({ row: `${name}:tenfold`, within: 2.5, of: name })),
};
