/** Saving and loading whole worlds, against bitECS's snapshot serializer. */
import { loadBundled } from '../harness/bundler.js';
import { moduleOf } from '../harness/libraries.js';
import { type Effort, type Measurement, OURS, type Scenario, type Suite } from '../harness/suite.js';
import { endTurn } from '../harness/turns.js';
import type { Saver, SnapshotLibrary } from '../scenarios/snapshot.js';
import { collectGarbage } from '../support/heap.js';

const ENTITIES = 100_000;
const WARM_UP_ENTITIES = 10_000;
const WARM_UP_ROUNDS = 20;

/** What the warm-up made is kept, because V8 forgets the types of objects that it has collected. */
const warmedUp: object[] = [];

async function saverFor(contender: string): Promise<Saver> {
  const library = await loadBundled<SnapshotLibrary>(moduleOf(contender));
  const small = library.saver(WARM_UP_ENTITIES);
  warmedUp.push(library.warmUp(), small);
  for (let round = 0; round < WARM_UP_ROUNDS; round++) small.load(small.save());
  return library.saver(ENTITIES);
}

/** The fastest of a few calls. One can take bitECS seconds, too long for the many samples of timing.ts. */
async function fastest<T>(run: () => T, effort: Effort): Promise<[nanoseconds: number, last: T]> {
  let best = Number.POSITIVE_INFINITY;
  for (let left = effort === 'quick' ? 6 : 12; ; left--) {
    await collectGarbage();
    await endTurn();
    const start = performance.now();
    const result = run();
    best = Math.min(best, performance.now() - start);
    if (left === 1) return [(best * 1e6) / ENTITIES, result];
  }
}

const WORLD = '100,000 entities with position and velocity';

function scenario(
  name: string,
  unit: Scenario['unit'],
  work: string,
  measure: (saver: Saver, effort: Effort) => Promise<Measurement>,
): Scenario {
  return {
    name,
    work,
    unit,
    setsUpFirst: true,
    contenders: [OURS, 'bitecs'],
    measure: async (contender, effort) => measure(await saverFor(contender), effort),
  };
}

export const snapshot: Suite = {
  name: 'snapshot',
  title: 'Saving and loading',
  scenarios: [
    scenario('save_100k', 'ns', `Save ${WORLD}. Per entity.`, async (saver, effort) => {
      const [value, bytes] = await fastest(saver.save, effort);
      return { value, checksum: saver.load(bytes)() };
    }),
    scenario(
      'load_100k',
      'ns',
      `Make a world and load ${WORLD}, with the map of handles. Per entity.`,
      async (saver, effort) => {
        const bytes = saver.save();
        const [value, checksum] = await fastest(() => saver.load(bytes), effort);
        return { value, checksum: checksum() };
      },
    ),
    scenario('saved_bytes_100k', 'bytes', `The size of a snapshot of ${WORLD}. Per entity.`, async (saver) => {
      const bytes = saver.save();
      return { value: bytes.byteLength / ENTITIES, checksum: saver.load(bytes)() };
    }),
  ],
  targets: [
    { row: 'save_100k', times: 5, rivals: ['bitecs'] },
    { row: 'load_100k', times: 5, rivals: ['bitecs'] },
    { row: 'saved_bytes_100k', times: 1, rivals: ['bitecs'] },
  ],
};
