/** Pairs, orders and indexes: against the peers that have them, or against what a game would write by hand. */
import { isOurs, OURS, type Scenario, type Suite } from '../harness/suite.js';
import { timed } from '../harness/timed.js';
import type { Workload } from '../harness/timing.js';
import type { GameplayLibrary } from '../scenarios/gameplay.js';

const MODULES: Readonly<Record<string, string>> = {
  koota: 'peers/koota-gameplay.ts',
  bitecs: 'libraries/bitecs/gameplay.ts',
  'by-hand': 'libraries/hookwright/gameplay-by-hand.ts',
};

function row(
  name: string,
  work: string,
  operations: number,
  rivals: readonly string[],
  build: (library: GameplayLibrary) => Workload,
): Scenario {
  const module = (contender: string): string =>
    isOurs(contender) ? 'libraries/hookwright/gameplay.ts' : MODULES[contender];
  return timed<GameplayLibrary>({ name, work, operations, contenders: [OURS, ...rivals], module, build });
}

const TENFOLD = 'The same with 1,000,000, and everything else in proportion.';

export const gameplay: Suite = {
  name: 'gameplay',
  title: 'Pairs, orders and indexes',
  scenarios: [
    row(
      'pairs_100k',
      'Connect each of 10,000 sources to 10 of 1,000 targets, with a number. Look each pair up and read that, then disconnect each. Per pair.',
      1e5,
      ['koota'],
      (library) => library.pairs(1e5, 10),
    ),
    row(
      'pairs_2k',
      'The same with 2,000 pairs. bitECS makes a component for each related entity, and takes too long for the row above.',
      2000,
      ['koota', 'bitecs'],
      (library) => library.pairs(2000, 10),
    ),
    row('pairs_1m', TENFOLD, 1e6, [], (library) => library.pairs(1e6, 10)),
    row(
      'pairs_one_source_10k',
      'The same for one source with 10,000 targets, in random order. Per pair.',
      1e4,
      [],
      (library) => library.pairs(1e4, 1e4),
    ),
    row('pairs_one_source_100k', 'The same with 100,000 targets.', 1e5, [], (library) => library.pairs(1e5, 1e5)),
    row(
      'transforms_100k',
      "In a random tree of 100,000, spawned in no order, re-parent 1%, then add each one's offset to its parent's position. Per entity.",
      1e5,
      ['koota'],
      (library) => library.transforms(1e5),
    ),
    row(
      'transforms_2k',
      'The same with 2,000, which bitECS can do in the time.',
      2000,
      ['koota', 'bitecs'],
      (library) => library.transforms(2000),
    ),
    row('transforms_1m', TENFOLD, 1e6, [], (library) => library.transforms(1e6)),
    row(
      'sorted_100k',
      'Move 100,000 entities up to one unit each, in a field 4,096 high, and sort them by `y`. By hand is `Array.prototype.sort` on the slots as the last frame left them. Per entity.',
      1e5,
      ['by-hand'],
      (library) => library.sort(1e5),
    ),
    row('sorted_1m', 'The same with 1,000,000.', 1e6, [], (library) => library.sort(1e6)),
    row(
      'index_100k',
      'Of 100,000 entities under 10,000 keys, give 9,000 another key and replace 1,000, then visit those under a tenth of the keys. By hand is two hooks and a `Map` of `Set`s, which visits in no set order. Per change.',
      1e4,
      ['by-hand'],
      (library) => library.index(1e5, 1e4),
    ),
    row('index_1m', TENFOLD, 1e5, [], (library) => library.index(1e6, 1e5)),
    row('index_ten_keys_100k', 'The same with 100,000 entities under only ten keys.', 1e4, ['by-hand'], (library) =>
      library.index(1e5, 10),
    ),
    row('index_ten_keys_1m', 'The same with 1,000,000.', 1e5, [], (library) => library.index(1e6, 10)),
  ],
  targets: [
    { row: 'pairs_100k', times: 3, rivals: ['koota'] },
    { row: 'transforms_100k', times: 2, rivals: ['koota'] },
    { row: 'sorted_100k', times: 3, rivals: ['by-hand'] },
    { row: 'index_100k', times: 1, rivals: ['by-hand'] },
    { row: 'index_ten_keys_100k', times: 1, rivals: ['by-hand'] },
    ...['pairs', 'transforms', 'sorted', 'index', 'index_ten_keys'].map((name) => ({
      row: `${name}_1m`,
      within: 2.5,
      of: `${name}_100k`,
    })),
    { row: 'pairs_one_source_100k', within: 2.5, of: 'pairs_one_source_10k' },
  ],
};
