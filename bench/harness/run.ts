/** Runs suites: one process at a time, on the same Node as this one. */
import { spawnSync } from 'node:child_process';
import { availableParallelism, cpus } from 'node:os';
import { fileURLToPath } from 'node:url';
import { showProgress } from '../support/text.js';
import { isInPeersFolder, preparePeers, versionOf } from './libraries.js';
import { type Cell, isMeasured, type Results, rowsOf, type ScenarioResult } from './results.js';
import { type Effort, isOurs, libraryOf, type Scenario, type Suite } from './suite.js';
import { judge } from './verdicts.js';

export interface RunOptions {
  readonly effort: Effort;
  /** Processes per cell. The contenders take turns, and each keeps its median. */
  readonly rounds: number;
  /** For a rival's process, set-up included. */
  readonly timeoutSeconds: number;
}

const CELL_PROGRAM = fileURLToPath(new URL('../cell.js', import.meta.url));
/** Ours alone run the largest scenarios, and a time-out of ours fails the run. */
const OUR_TIMEOUT_SECONDS = 120;

function runCell(scenario: string, contender: string, { effort, timeoutSeconds }: RunOptions): Cell {
  const seconds = Math.max(timeoutSeconds, isOurs(contender) ? OUR_TIMEOUT_SECONDS : 0);
  const { error, status, signal, stdout, stderr } = spawnSync(
    process.execPath,
    ['--expose-gc', CELL_PROGRAM, scenario, contender, effort],
    { encoding: 'utf8', timeout: seconds * 1000, killSignal: 'SIGKILL' },
  );
  if (error && 'code' in error && error.code === 'ETIMEDOUT') {
    return { failure: 'timed out', note: `after ${seconds} s` };
  }
  if (status !== 0) return { failure: 'failed', note: error?.message ?? (stderr.trim() || `ended by ${signal}`) };
  return JSON.parse(stdout.trim().split('\n').at(-1) ?? '');
}

function median(cells: readonly Cell[]): Cell {
  if (!cells.every(isMeasured)) return cells[cells.length - 1];
  return [...cells].sort((a, b) => a.value - b.value)[(cells.length - 1) >> 1];
}

function runScenario({ name, work, unit, contenders }: Scenario, options: RunOptions): ScenarioResult {
  const attempts = new Map<string, Cell[]>(contenders.map((contender) => [contender, []]));
  for (let round = 0; round < options.rounds; round++) {
    for (const [contender, cells] of attempts) {
      showProgress(`${name}: ${contender}`);
      const hasFailed = cells.some((cell) => !isMeasured(cell));
      if (!hasFailed) cells.push(runCell(name, contender, options));
    }
  }
  showProgress();
  const cells = Object.fromEntries([...attempts].map(([contender, each]) => [contender, median(each)]));
  return { name, work, unit, cells };
}

export function runSuites(
  suites: readonly Suite[],
  options: RunOptions,
  onScenario: (result: ScenarioResult) => void,
): Results {
  const all = suites.flatMap((suite) => suite.scenarios);
  if (all.some(({ needsPeers, contenders }) => needsPeers || contenders.some(isInPeersFolder))) preparePeers();

  const versions: Record<string, string> = {};
  for (const contender of new Set(all.flatMap(({ contenders }) => contenders))) {
    const version = versionOf(contender);
    if (version) versions[libraryOf(contender)] = version;
  }
  return {
    node: process.versions.node,
    cpu: cpus()[0]?.model.trim() ?? 'unknown CPU',
    cores: availableParallelism(),
    effort: options.effort,
    rounds: options.rounds,
    versions,
    suites: suites.map((suite) => {
      const scenarios = suite.scenarios.map((scenario) => {
        const result = runScenario(scenario, options);
        onScenario(result);
        return result;
      });
      return { name: suite.name, title: suite.title, scenarios, verdicts: judge(suite.targets, rowsOf(scenarios)) };
    }),
  };
}
