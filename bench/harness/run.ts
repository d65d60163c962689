/** Runs suites: a process for each contender in each scenario, on the same Node as this one. */
import { availableParallelism, cpus } from 'node:os';
import { showProgress } from '../support/text.js';
import type { Baseline } from './baseline.js';
import { buildBevy } from './bevy.js';
import { BASELINE_FOLDER } from './bundler.js';
import { ContenderProcess } from './contender.js';
import { describeHost, HOST } from './hosts.js';
import { BEVY, isInPeersFolder, versionOf } from './libraries.js';
import { BENCH, checkTypes, install, PEERS_FOLDER } from './packages.js';
import { type Cell, isMeasured, type Results, rowsOf, type ScenarioResult, type SuiteResult } from './results.js';
import {
  BASELINE,
  baselineOf,
  type Effort,
  isOurs,
  isRival,
  libraryOf,
  OURS,
  type Scenario,
  type Suite,
} from './suite.js';
import { judge } from './verdicts.js';

export interface RunOptions {
  readonly effort: Effort;
  /** How many times each scenario is run, in fresh processes. Each contender keeps its median. */
  readonly rounds: number;
  /** For a rival's process, set-up included. */
  readonly timeoutSeconds: number;
  readonly baseline?: Baseline;
  readonly host?: string;
  /** Whether to check the types of the packages under bench/ first. */
  readonly checkTypes: boolean;
}

const CELL_PROGRAM = new URL('../cell.js', import.meta.url);
/** Ours alone run the largest scenarios, and a time-out of ours fails the run. */
const OUR_TIMEOUT_SECONDS = 120;
/** More could run out of memory: some rivals take a gigabyte. */
const SIDE_BY_SIDE = 2;

function processFor(
  { name: scenario, timeoutSeconds = 0 }: Scenario,
  contender: string,
  options: RunOptions,
): ContenderProcess {
  const seconds = Math.max(options.timeoutSeconds, timeoutSeconds, isRival(contender) ? 0 : OUR_TIMEOUT_SECONDS);
  const env = { [HOST]: options.host ?? '' };
  if (!options.baseline || libraryOf(contender) !== BASELINE) {
    return new ContenderProcess(CELL_PROGRAM, [scenario, contender, options.effort], seconds, env);
  }
  const args = [scenario, contender.replace(BASELINE, OURS), options.effort];
  return new ContenderProcess(CELL_PROGRAM, args, seconds, { ...env, [BASELINE_FOLDER]: options.baseline.folder });
}

/** An older build cannot run a row that uses a later call. */
function excused(contender: string, cell: Cell): Cell {
  if (libraryOf(contender) !== BASELINE || isMeasured(cell) || cell.failure !== 'failed') return cell;
  return { failure: 'skipped', note: /^\w*Error: (.{0,200})/m.exec(cell.note)?.[1] ?? cell.note };
}

/** A cell for each contender, in order. */
async function runRound(scenario: Scenario, contenders: readonly string[], options: RunOptions): Promise<Cell[]> {
  const processes = contenders.map((contender) => processFor(scenario, contender, options));
  if (scenario.setsUpFirst) {
    showProgress(`${scenario.name}: setting up`);
    const waiting = [...processes];
    const setUp = async (): Promise<void> => {
      while (waiting.length > 0) await waiting.shift()?.takeTurn();
    };
    await Promise.all(Array.from({ length: Math.min(SIDE_BY_SIDE, availableParallelism()) }, setUp));
  }
  while (processes.some(({ cell }) => !cell)) {
    for (const [k, each] of processes.entries()) {
      if (each.cell) continue;
      showProgress(`${scenario.name}: ${contenders[k]}`);
      await each.takeTurn();
    }
  }
  showProgress();
  return processes.map(({ cell }, k) => excused(contenders[k], cell as Cell));
}

function median(cells: readonly Cell[]): Cell {
  if (!cells.every(isMeasured)) return cells[cells.length - 1];
  return [...cells].sort((a, b) => a.value - b.value)[(cells.length - 1) >> 1];
}

/** Not if it failed, or is a rival that took over twice as long as the best one in JavaScript, and so decides no ratio. */
function isWorthRepeating(contender: string, attempts: Readonly<Record<string, Cell[]>>): boolean {
  const firstValue = (each: string): number => {
    const [cell] = attempts[each];
    return isMeasured(cell) ? cell.value : Number.POSITIVE_INFINITY;
  };
  if (!attempts[contender].every(isMeasured)) return false;
  const peers = Object.keys(attempts).filter((each) => isRival(each) && each !== BEVY);
  return !peers.includes(contender) || firstValue(contender) <= 2 * Math.min(...peers.map(firstValue));
}

async function runScenario(scenario: Scenario, options: RunOptions): Promise<ScenarioResult> {
  const { name, work, unit } = scenario;
  const contenders = scenario.contenders.flatMap((each) =>
    options.baseline && isOurs(each) ? [each, baselineOf(each)] : each,
  );
  const attempts: Record<string, Cell[]> = Object.fromEntries(contenders.map((contender) => [contender, []]));
  for (let round = 0; round < options.rounds; round++) {
    const standing = contenders.filter((contender) => round === 0 || isWorthRepeating(contender, attempts));
    for (const [k, cell] of (await runRound(scenario, standing, options)).entries()) attempts[standing[k]].push(cell);
  }
  const cells = Object.fromEntries(contenders.map((contender) => [contender, median(attempts[contender])]));
  return { name, work, unit, rounds: options.rounds, cells };
}

/** Installs what the suites need, and returns each library's version. */
function prepare(suites: readonly Suite[], options: RunOptions): Record<string, string> {
  const versions: Record<string, string> = options.baseline ? { [BASELINE]: options.baseline.commit } : {};
  const ready = new Set<string>();
  for (const suite of suites) {
    const contenders = suite.scenarios.flatMap((scenario) => scenario.contenders);
    const own = suite.package ? new URL(`${suite.package}/`, BENCH) : undefined;
    for (const folder of [own, contenders.some(isInPeersFolder) && PEERS_FOLDER]) {
      if (!folder || ready.has(folder.href)) continue;
      install(folder);
      if (options.checkTypes) checkTypes(folder);
      ready.add(folder.href);
    }
    for (const contender of contenders) {
      const version = versionOf(contender, own);
      if (version) versions[libraryOf(contender)] = version;
    }
  }
  if (suites.some(({ scenarios }) => scenarios.some(({ contenders }) => contenders.includes(BEVY)))) {
    const version = buildBevy();
    if (version) versions[BEVY] = version;
    else console.error('Bevy is skipped: there is no cargo on the PATH. https://rustup.rs installs it.');
  }
  return versions;
}

export async function runSuites(
  suites: readonly Suite[],
  options: RunOptions,
  onScenario: (result: ScenarioResult) => void,
): Promise<Results> {
  const host = options.host && (await describeHost(options.host));
  const versions = prepare(suites, options);
  const done: SuiteResult[] = [];
  for (const { name, title, targets, ...suite } of suites) {
    const scenarios: ScenarioResult[] = [];
    for (const scenario of suite.scenarios) {
      const contenders = scenario.contenders.filter((contender) => contender !== BEVY || BEVY in versions);
      const result = await runScenario({ ...scenario, contenders }, options);
      onScenario(result);
      scenarios.push(result);
    }
    done.push({ name, title, scenarios, verdicts: judge(targets, rowsOf(scenarios)) });
  }
  return {
    node: process.versions.node,
    host,
    cpu: cpus()[0]?.model.trim() ?? 'unknown CPU',
    cores: availableParallelism(),
    effort: options.effort,
    versions,
    suites: done,
  };
}
