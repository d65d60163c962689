/** Memory, the largest worlds, and download size. */

import { loadBundled } from '../harness/bundler.js';
import { moduleOf, PEERS } from '../harness/libraries.js';
import { bundleMinimalProgram, strayNames } from '../harness/size.js';
import { type Measurement, OURS, type Scenario, type Suite } from '../harness/suite.js';
import { timed } from '../harness/timed.js';
import type { Workload } from '../harness/timing.js';
import type { CoreLibrary } from '../scenarios/core.js';
import { collectGarbage } from '../support/heap.js';

const MILLION = 1_000_000;

async function residentBytes(): Promise<number> {
  // V8 hands freed pages back to the system from another thread.
  for (let k = 0; k < 3; k++) {
    await collectGarbage();
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  return process.memoryUsage.rss();
}

async function memoryPerEntity(contender: string): Promise<Measurement> {
  const library = await loadBundled<CoreLibrary>(moduleOf(contender));
  const build = (count: number): Workload => {
    const workload = library.move(count, false);
    workload.step();
    return workload;
  };
  // A small world first, so that the compiler and the compiled code are not counted. It must outlive the measurement.
  const small = build(MILLION / 20);
  const before = await residentBytes();
  const large = build(MILLION);
  const value = ((await residentBytes()) - before) / MILLION;
  return { value, checksum: small.checksum() + large.checksum() };
}

function atScale(millions: number): Scenario[] {
  const module = (): string => 'libraries/hookwright/empty.ts';
  const count = millions * MILLION;
  const entities = `${count.toLocaleString('en-US')} entities`;
  return [
    timed<CoreLibrary>({
      name: `scale_move_${millions}m`,
      work: `position += velocity × dt on ${entities}, in a world with nothing else. Per entity.`,
      contenders: [OURS],
      module,
      operations: count,
      build: (library) => library.move(count, false),
    }),
    timed<CoreLibrary>({
      name: `scale_life_${millions}m`,
      work: `Spawn ${entities} one by one, sum them by query, and despawn them one by one. Per entity.`,
      contenders: [OURS],
      module,
      operations: count,
      build: (library) => library.spawnDespawn(count),
    }),
  ];
}

export const footprint: Suite = {
  name: 'footprint',
  title: 'Memory, scale and size',
  scenarios: [
    {
      name: 'memory_1m',
      work: 'Growth in resident memory for 1,000,000 entities with position and velocity, and a query that has been read. Per entity.',
      unit: 'bytes',
      contenders: [OURS, ...PEERS],
      setsUpFirst: true,
      measure: memoryPerEntity,
    },
    ...atScale(1),
    ...atScale(10),
    {
      name: 'minimal_size',
      work: 'A program that defines a component, spawns an entity and loops over a query, minified by esbuild and gzipped.',
      unit: 'bytes',
      contenders: [OURS, ...PEERS],
      measure: bundleMinimalProgram,
    },
    {
      name: 'minimal_strays',
      work: 'Declarations from the App, relationships or an optional entry point that are left in that program.',
      unit: 'count',
      contenders: [OURS],
      async measure() {
        const names = strayNames();
        return { value: names.length, note: names.join(', ') };
      },
    },
  ],
  targets: [
    { row: 'memory_1m', atMost: 30 },
    { row: 'scale_move_10m', within: 2, of: 'scale_move_1m' },
    { row: 'scale_life_10m', within: 2, of: 'scale_life_1m' },
    { row: 'minimal_size', atMost: 18_500 },
    { row: 'minimal_strays', atMost: 0 },
  ],
};
