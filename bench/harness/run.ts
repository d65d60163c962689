/** Runs suites: a process for each contender in each scenario, on the same Node as this one. */
import { availableParallelism, cpus } from 'node:os';
import { showProgress } from '../support/text.js';
import { ContenderProcess } from './contender.js';
import { isInPeersFolder, preparePeers, versionOf } from './libraries.js';
import { type Cell, isMeasured, type Results, rowsOf, type ScenarioResult, type SuiteResult } from './results.js';
import { type Effort, isOurs, libraryOf, type Scenario, type Suite } from './suite.js';
import { judge } from './verdicts.js';

export interface RunOptions {
  readonly effort: Effort;
  /** How many times each scenario is run, in fresh processes. Each contender keeps its median. */
  readonly rounds: number;
  /** For a rival's process, set-up included. */
  readonly timeoutSeconds: number;
}

const CELL_PROGRAM = new URL('../cell.js', import.meta.url);
/** Ours alone run the largest scenarios, and a time-out of ours fails the run. */
const OUR_TIMEOUT_SECONDS = 120;

/** A cell for each contender, in order. */
async function runRound(scenario: string, contenders: readonly string[], options: RunOptions): Promise<Cell[]> {
  const processes = contenders.map((contender) => {
    const seconds = Math.max(options.timeoutSeconds, isOurs(contender) ? OUR_TIMEOUT_SECONDS : 0);
    return new ContenderProcess(CELL_PROGRAM, [scenario, contender, options.effort], seconds);
  });
  while (processes.some(({ cell }) => !cell)) {
    for (const [k, each] of processes.entries()) {
      if (each.cell) continue;
      showProgress(`${scenario}: ${contenders[k]}`);
      await each.takeTurn();
    }
  }
  showProgress();
  return processes.map(({ cell }) => cell as Cell);
}

function median(cells: readonly Cell[]): Cell {
  if (!cells.every(isMeasured)) return cells[cells.length - 1];
  return [...cells].sort((a, b) => a.value - b.value)[(cells.length - 1) >> 1];
}

async function runScenario({ name, work, unit, contenders }: Scenario, options: RunOptions): Promise<ScenarioResult> {
  const attempts: Record<string, Cell[]> = Object.fromEntries(contenders.map((contender) => [contender, []]));
  for (let round = 0; round < options.rounds; round++) {
    const standing = contenders.filter((contender) => attempts[contender].every(isMeasured));
    for (const [k, cell] of (await runRound(name, standing, options)).entries()) attempts[standing[k]].push(cell);
  }
  const cells = Object.fromEntries(contenders.map((contender) => [contender, median(attempts[contender])]));
  return { name, work, unit, cells };
}

export async function runSuites(
  suites: readonly Suite[],
  options: RunOptions,
  onScenario: (result: ScenarioResult) => void,
): Promise<Results> {
  const all = suites.flatMap((suite) => suite.scenarios);
  if (all.some(({ needsPeers, contenders }) => needsPeers || contenders.some(isInPeersFolder))) preparePeers();

  const versions: Record<string, string> = {};
  for (const contender of new Set(all.flatMap(({ contenders }) => contenders))) {
    const version = versionOf(contender);
    if (version) versions[libraryOf(contender)] = version;
  }
  const done: SuiteResult[] = [];
  for (const { name, title, targets, ...suite } of suites) {
    const scenarios: ScenarioResult[] = [];
    for (const scenario of suite.scenarios) {
      const result = await runScenario(scenario, options);
      onScenario(result);
      scenarios.push(result);
    }
    done.push({ name, title, scenarios, verdicts: judge(targets, rowsOf(scenarios)) });
  }
  return {
    node: process.versions.node,
    cpu: cpus()[0]?.model.trim() ?? 'unknown CPU',
    cores: availableParallelism(),
    effort: options.effort,
    rounds: options.rounds,
    versions,
    suites: done,
  };
}
