/** Saving and loading whole worlds, against bitECS's snapshot serializer. */
import { loadBundled } from '../harness/bundler.js';
import { moduleOf } from '../harness/libraries.js';
import { type Effort, type Measurement, OURS, type Scenario, type Suite, type Target } from '../harness/suite.js';
import { endTurn } from '../harness/turns.js';
import type { Saver, SnapshotLibrary } from '../scenarios/snapshot.js';
import { collectGarbage } from '../support/heap.js';

const SIZES = { '100k': 100_000, '1m': 1_000_000 };
const WARM_UP_ENTITIES = 10_000;
const WARM_UP_ROUNDS = 20;

/** What the warm-up made is kept, because V8 forgets the types of objects that it has collected. */
const warmedUp: object[] = [];

async function saverFor(contender: string, count: number): Promise<Saver> {
  const library = await loadBundled<SnapshotLibrary>(moduleOf(contender));
  const small = library.saver(WARM_UP_ENTITIES);
  warmedUp.push(library.warmUp(), small);
  for (let round = 0; round < WARM_UP_ROUNDS; round++) small.load(small.save());
  return library.saver(count);
}

/** The fastest of a few calls. One can take bitECS seconds, too long for the many samples of timing.ts. */
async function fastest<T>(run: () => T, count: number, effort: Effort): Promise<[nanoseconds: number, last: T]> {
  let best = Number.POSITIVE_INFINITY;
  for (let left = (count > SIZES['100k'] ? 4 : 12) / (effort === 'quick' ? 2 : 1); ; left--) {
    await collectGarbage();
    await endTurn();
    const start = performance.now();
    const result = run();
    best = Math.min(best, performance.now() - start);
    if (left === 1) return [(best * 1e6) / count, result];
  }
}

function scenariosAt(size: string, count: number): Scenario[] {
  const world = `${count.toLocaleString('en-US')} entities with position and velocity`;
  const scenario = (
    name: string,
    unit: Scenario['unit'],
    work: string,
    measure: (saver: Saver, effort: Effort) => Promise<Measurement>,
  ): Scenario => ({
    name: `${name}_${size}`,
    work,
    unit,
    setsUpFirst: true,
    contenders: [OURS, 'bitecs'],
    measure: async (contender, effort) => measure(await saverFor(contender, count), effort),
  });
  return [
    scenario('save', 'ns', `Save ${world}. Per entity.`, async (saver, effort) => {
      const [value, bytes] = await fastest(saver.save, count, effort);
      return { value, checksum: saver.load(bytes)() };
    }),
    scenario(
      'load',
      'ns',
      `Make a world and load ${world}, with the map of handles. Per entity.`,
      async (saver, effort) => {
        const bytes = saver.save();
        const [value, checksum] = await fastest(() => saver.load(bytes), count, effort);
        return { value, checksum: checksum() };
      },
    ),
    scenario('saved_bytes', 'bytes', `The size of a snapshot of ${world}. Per entity.`, async (saver) => {
      const bytes = saver.save();
      return { value: bytes.byteLength / count, checksum: saver.load(bytes)() };
    }),
  ];
}

export const snapshot: Suite = {
  name: 'snapshot',
  title: 'Saving and loading',
  scenarios: Object.entries(SIZES).flatMap(([size, count]) => scenariosAt(size, count)),
  targets: [
    ...Object.keys(SIZES).flatMap((size): Target[] => [
      { row: `save_${size}`, times: 5, rivals: ['bitecs'] },
      { row: `load_${size}`, times: 5, rivals: ['bitecs'] },
      { row: `saved_bytes_${size}`, times: 1, rivals: ['bitecs'] },
    ]),
    // Linear cost, with the allowance for caches that the other rows of scale have.
    { row: 'save_1m', within: 2, of: 'save_100k' },
    { row: 'load_1m', within: 2, of: 'load_100k' },
  ],
};
