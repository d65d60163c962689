/** A game's own loops as kernels, and the grid. The row with a worker needs two idle cores. */
import { bundled, loadBundled } from '../harness/bundler.js';
import { libraryOf, OURS, type Scenario, type Suite, type Target } from '../harness/suite.js';
import { time, type Workload } from '../harness/timing.js';

const PLAIN = 'plain-loop';
const WITH_WORKER = `${OURS}:worker`;

type Workloads = Record<string, (count: number, workers: number) => Workload | Promise<Workload>>;

function scenario(workload: string, count: number, work: string, contenders: readonly string[]): Scenario {
  return {
    name: `${workload}_${count / 1000}k`,
    work,
    unit: 'ns',
    contenders: [OURS, ...contenders],
    setsUpFirst: true,
    async measure(contender, effort) {
      if (contender === WITH_WORKER) bundled('packages/kernels/worker.ts');
      const workloads = await loadBundled<Workloads>(`packages/kernels/${libraryOf(contender)}.ts`);
      return time(await workloads[workload](count, contender === WITH_WORKER ? 1 : 0), count, effort);
    },
  };
}

const ROWS: readonly (readonly [workload: string, times: number, rival: string, work: string])[] = [
  [
    'steer',
    4,
    PLAIN,
    '50,000 units, spawned singly among three other kinds and then churned. Each turns to an entity picked at random with `atan2`, and moves by `sin` and `cos`. Per unit.',
  ],
  [
    'neighbours',
    2,
    PLAIN,
    'The same units, three to a cell. Build a grid, and sum a push from the nine or so within one cell of each. The rival is a bounded grid, packed by cell. Per unit.',
  ],
  [
    'matrices',
    2.5,
    PLAIN,
    "The same units, in chains of three. Put each in its parent's frame, and fill its 4×4 instance matrix. Per unit.",
  ],
  ['within', 3, 'kdbush', 'The same units. Build an index, and list those near each from plain code. Per unit.'],
];

export const kernels: Suite = {
  name: 'kernels',
  title: 'Kernels and the grid',
  package: 'packages/kernels',
  scenarios: ROWS.flatMap(([workload, , rival, work]) => {
    const variants = workload === 'neighbours' ? [WITH_WORKER] : [];
    return [
      scenario(workload, 50_000, work, [...variants, rival]),
      scenario(workload, 500_000, 'The same with 500,000, at the same density.', variants),
    ];
  }),
  targets: [
    ...ROWS.flatMap(([workload, times, rival]): Target[] => [
      { row: `${workload}_50k`, times, rivals: [rival] },
      { row: `${workload}_50k`, garbageFree: true },
      { row: `${workload}_500k`, within: 2, of: `${workload}_50k` },
    ]),
    { row: 'neighbours_50k:worker', times: 1.6, of: 'neighbours_50k' },
    { row: 'neighbours_500k:worker', within: 2, of: 'neighbours_50k:worker' },
  ],
};
