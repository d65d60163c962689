/**
 * A whole frame of examples/army. A battle changes as it goes, so every contender is timed on the same frames. Each has
 * its language's own trigonometry, so their work is equal only within a tolerance, which is checked in two ways.
 */
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { opening } from '../../examples/army/src/battle/opening.js';
import { SYSTEMS, TANKS } from '../army/scenario.js';
import { startBevy } from '../harness/bevy.js';
import { bundled, loadBundled } from '../harness/bundler.js';
import { HOST, onHost } from '../harness/hosts.js';
import { BEVY } from '../harness/libraries.js';
import { ROOT } from '../harness/packages.js';
import type { Remote } from '../harness/remote.js';
import { type Measurement, OURS, type Scenario, type Suite } from '../harness/suite.js';
import { endTurn } from '../harness/turns.js';
import { answerFor, repeat, type Workload } from '../harness/workload.js';
import { heapActivityOf } from '../support/heap.js';

const WARM_FRAMES = 120;
const TURNS = 20;
const FRAMES_IN_A_TURN = 6;
const TOLERANCE = 1e-3;
const LOOPS = `${OURS}:loops`;
const ONE_THREAD = `${OURS}:one-thread`;
const MODULES: Record<string, string> = { bitecs: 'army/bitecs.ts', koota: 'peers/koota-army.ts' };

interface Library {
  warmUp(): object;
  army(size: number, mode: string, worker?: string): Workload | Promise<Workload>;
}

interface Run {
  readonly traces: readonly Float64Array[];
  readonly fired: number;
  /** The lowest decile of the timed frames, in nanoseconds. */
  readonly value: number;
}

/** Several remotes share this process's turns. */
async function fight(remotes: readonly Remote[], pause: () => Promise<void>): Promise<Run[]> {
  const runs = remotes.map((ask) => ({ ask, traces: [] as Float64Array[], times: [] as number[] }));
  for (const { ask, traces } of runs) {
    for (const _ of SYSTEMS) traces.push(Float64Array.from(await ask('trace')).sort());
    await ask(`sample ${WARM_FRAMES} 0`);
  }
  for (let turn = 0; turn < TURNS; turn++) {
    await pause();
    for (const { ask, times } of runs)
      for (let k = 0; k < FRAMES_IN_A_TURN; k++) times.push(...(await ask('sample 1 0')));
  }
  return Promise.all(
    runs.map(async ({ ask, traces, times }) => ({
      traces,
      fired: (await ask('checksum'))[0],
      value: times.sort((a, b) => a - b)[Math.floor(times.length / 10)],
    })),
  );
}

const local =
  (workload: Workload): Remote =>
  async (request) =>
    answerFor(workload, request);

/** From the one opening, each system must leave what our kernels leave, and the battle must go on much as theirs. */
async function verified({ traces, fired, value }: Run): Promise<Measurement> {
  const { army } = await loadBundled<Library>('army/hookwright.ts');
  const [expected] = await fight([local(await army(TANKS, 'kernels'))], async () => {});
  for (const [k, trace] of traces.entries()) {
    const wanted = expected.traces[k];
    const at = wanted.findIndex((number, n) => !(Math.abs(number - trace[n]) < TOLERANCE));
    if (at < 0 && trace.length === wanted.length) continue;
    throw new Error(
      `After ${SYSTEMS[k]} it has ${trace[at]} of ${trace.length} for ${wanted[at]} of ${wanted.length}.`,
    );
  }
  if (Math.abs(fired / expected.fired - 1) > 0.01) throw new Error(`It fired ${fired} shots, for ${expected.fired}.`);
  return { value };
}

/** Whether the calling thread does a share is up to Bevy, so two threads are the faster of two sizes of pool. */
async function onBevy(threads: number): Promise<Measurement> {
  const { width, depth, squads, tanks, shots } = opening(TANKS);
  const lists = { field: [{ width, depth }], squad: squads, tank: tanks, shot: shots };
  const lines = Object.entries(lists).flatMap(([kind, list]) =>
    list.map((each) => [kind, ...Object.values(each).map(Number)].join(' ')),
  );
  const file = fileURLToPath(new URL('.build/army-opening.txt', ROOT));
  writeFileSync(file, lines.join('\n'));
  const remotes = (threads === 1 ? ['0'] : ['1', '2']).map((helpers) => startBevy(['table', 'army', helpers, file]));
  return verified((await fight(remotes, endTurn)).reduce((a, b) => (b.value < a.value ? b : a)));
}

/** V8 forgets the types of objects that it has collected. */
const warmedUp: object[] = [];

function scenario(name: string, threads: number, work: string, contenders: string[]): Scenario {
  return {
    name,
    work,
    contenders,
    unit: 'ns',
    setsUpFirst: true,
    timeoutSeconds: 120,
    portable: threads === 1,
    async measure(contender) {
      const host = process.env[HOST];
      const module = MODULES[contender] ?? 'army/hookwright.ts';
      const mode = contender === LOOPS ? 'loops' : 'kernels';
      if (contender === BEVY) return onBevy(threads);
      if (host)
        return onHost(host, module, ['army', TANKS, mode], async (ask) => verified((await fight([ask], endTurn))[0]));
      const library = await loadBundled<Library>(module);
      warmedUp.push(library.warmUp());
      const worker = threads > 1 && contender === OURS ? bundled('army/worker.ts').href : undefined;
      const workload = await library.army(TANKS, mode, worker);
      const [run] = await fight([local(workload)], endTurn);
      await endTurn();
      const bytesIn = (frames: number): number => heapActivityOf(() => repeat(workload.step, frames)).allocatedBytes;
      const bytes = Math.max(0, Math.min(bytesIn(10), bytesIn(10)) - bytesIn(0)) / 10;
      return { ...(await verified(run)), bytes };
    },
  };
}

export const army: Suite = {
  name: 'army',
  title: 'A whole frame',
  scenarios: [
    scenario(
      'army',
      1,
      'A frame of the army example, with 25,000 tanks and their turrets, as kernels on one thread. `:loops` is the same as plain loops. Per frame. Its garbage comes from code that runs once a frame, which V8 compiles only after thousands of frames. A test holds the warm frame to none.',
      [OURS, LOOPS, BEVY, 'bitecs', 'koota'],
    ),
    scenario('army_2_threads', 2, 'The same on two threads, as is Bevy. Per frame.', [OURS, ONE_THREAD, BEVY]),
  ],
  targets: [
    { row: 'army', times: 1.5, rivals: [BEVY] },
    { row: 'army', times: 2.5, rivals: ['bitecs', 'koota'] },
    { row: 'army_2_threads', times: 1.5, of: 'army_2_threads:one-thread' },
    { row: 'army_2_threads', times: 1.3, rivals: [BEVY] },
  ],
};
