/** Memory and download size. */

import { loadBundled } from '../harness/bundler.js';
import { moduleOf, PEERS } from '../harness/libraries.js';
import { bundleMinimalProgram } from '../harness/size.js';
import { type Measurement, OURS, type Suite } from '../harness/suite.js';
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

export const footprint: Suite = {
  name: 'footprint',
  title: 'Memory and size',
  scenarios: [
    {
      name: 'memory_1m',
      work: 'Growth in resident memory for 1,000,000 entities with position and velocity, and a query that has been read. Per entity.',
      unit: 'bytes',
      contenders: [OURS, ...PEERS],
      setsUpFirst: true,
      measure: memoryPerEntity,
    },
    {
      name: 'minimal_size',
      work: 'A program that defines a component, spawns an entity and loops over a query, minified by esbuild and gzipped.',
      unit: 'bytes',
      contenders: [OURS, ...PEERS],
      measure: bundleMinimalProgram,
    },
  ],
  targets: [
    { row: 'memory_1m', atMost: 30 },
    { row: 'minimal_size', atMost: 23_000 },
  ],
};
