/** Jobs on two threads. It needs two idle cores. */
import { setTimeout as sleep } from 'node:timers/promises';
import { bundled, loadBundled } from '../harness/bundler.js';
import { type Measurement, OURS, type Suite } from '../harness/suite.js';
import { time } from '../harness/timing.js';

const NO_WORKERS = `${OURS}:no-workers`;
const FIFTY_MICROSECONDS = 50_000;

function workloads(): Promise<typeof import('../parallel/workloads.js')> {
  bundled('parallel/worker.ts');
  return loadBundled('parallel/workloads.ts');
}

/** The median of single calls, each after a pause in which the worker falls asleep. */
async function timeWaking(run: () => void, samples: number): Promise<Measurement> {
  for (let k = 0; k < 5000; k++) run();
  const times: number[] = [];
  while (times.length < samples) {
    await sleep(2);
    const began = performance.now();
    run();
    times.push((performance.now() - began) * 1e6);
  }
  return { value: times.sort((a, b) => a - b)[samples >> 1] };
}

export const parallel: Suite = {
  name: 'parallel',
  title: 'Threads',
  scenarios: [
    {
      name: 'job_50k',
      work: 'A job that takes an `atan2` for each of 50,000 matches, on the main thread and one worker. Per run.',
      unit: 'ns',
      contenders: [OURS, NO_WORKERS],
      measure: async (contender, effort) =>
        time(await (await workloads()).facing(contender === OURS ? 1 : 0), 1, effort),
    },
    {
      name: 'empty_job',
      work: 'A job that does nothing, on 50,000 matches with one worker, back to back. Per run.',
      unit: 'ns',
      contenders: [OURS],
      measure: async (_, effort) => time({ step: await (await workloads()).emptyJob(), checksum: () => 0 }, 1, effort),
    },
    {
      name: 'empty_job_changing',
      work: 'The same while the first match comes and goes, so that each run lists all 50,000 anew. Per run.',
      unit: 'ns',
      contenders: [OURS],
      measure: async (_, effort) =>
        time({ step: await (await workloads()).emptyJobChanging(), checksum: () => 0 }, 1, effort),
    },
    {
      name: 'empty_job_waking',
      work: 'The unchanging one after a pause of 2 ms, so that each run has to wake the worker. The median run.',
      unit: 'ns',
      contenders: [OURS],
      measure: async (_, effort) => timeWaking(await (await workloads()).emptyJob(), effort === 'quick' ? 100 : 300),
    },
  ],
  targets: [
    { row: 'job_50k', times: 1.6, of: 'job_50k:no-workers' },
    { row: 'empty_job', atMost: FIFTY_MICROSECONDS },
    { row: 'empty_job_changing', atMost: FIFTY_MICROSECONDS },
    { row: 'empty_job_waking', atMost: FIFTY_MICROSECONDS },
  ],
};
