/**
 * The published runs: a file for each host in bench/results. Its first line describes the machine, and each other is a
 * scenario, so that suites can be run apart. The tables and the chart are made from these alone.
 */
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { ROOT } from '../harness/packages.js';
import { type Results, rowsOf, type ScenarioResult } from '../harness/results.js';
import { judge } from '../harness/verdicts.js';
import { SUITES } from '../suites/index.js';
import { chart } from './chart.js';
import { featureTables, fullTables, headlineTable, losses, withBlock } from './markdown.js';
import { HEADLINES, IN_README } from './rows.js';

const FOLDER = 'bench/results/';

/** Scenarios that are no longer in a suite are left out, and the targets are today's. */
function read(file: URL): Results {
  const [machine, ...lines] = readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const suites = SUITES.map(({ name, title, targets, ...suite }) => {
    const scenarios = suite.scenarios.flatMap(({ name, work, unit }): ScenarioResult[] =>
      lines.filter((line) => line.name === name).map((line) => ({ ...line, work, unit })),
    );
    return { name, title, scenarios, verdicts: judge(targets, rowsOf(scenarios)) };
  });
  return { ...machine, suites: suites.filter(({ scenarios }) => scenarios.length > 0) };
}

function shortened(key: string, value: unknown): unknown {
  if (key === 'checksum' || key === 'work' || key === 'unit') return undefined;
  return key === 'value' || key === 'bytes' ? value && Number((value as number).toPrecision(5)) : value;
}

/** Adds a run to its host's file, in place of the same scenarios. A run on another machine starts the file anew. */
export function record({ suites, ...machine }: Results, root = ROOT): void {
  const host = machine.host?.split(' ')[0] ?? `node-${machine.node.split('.')[0]}`;
  const file = new URL(`${FOLDER}${host}.jsonl`, root);
  const before = existsSync(file) ? read(file) : undefined;
  const kept = before?.cpu === machine.cpu ? before : undefined;
  const scenarios = [...(kept?.suites ?? []), ...suites].flatMap((suite) => suite.scenarios);
  const lines = [
    { ...machine, versions: { ...kept?.versions, ...machine.versions } },
    ...new Map(scenarios.map((scenario) => [scenario.name, scenario])).values(),
  ];
  mkdirSync(new URL(FOLDER, root), { recursive: true });
  writeFileSync(file, lines.map((line) => `${JSON.stringify(line, shortened)}\n`).join(''));
}

/** The text of each generated page, by its path. The oldest Node's run comes first, and is the one that is judged. */
export function pages(root = ROOT): Record<string, string> {
  const runs = readdirSync(new URL(FOLDER, root))
    .sort()
    .map((name) => read(new URL(FOLDER + name, root)))
    .sort((a, b) => Number(!!a.host) - Number(!!b.host));
  const page = (path: string): string => readFileSync(new URL(path, root), 'utf8');
  return {
    'README.md': withBlock(page('README.md'), 'headlines', headlineTable(runs, IN_README)),
    'bench/results.md': fullTables(runs),
    'docs/benchmark.svg': chart(runs[0]),
    'docs/feature-costs.md': withBlock(page('docs/feature-costs.md'), 'features', featureTables(runs[0])),
    'docs/performance.md': withBlock(
      withBlock(page('docs/performance.md'), 'headlines', headlineTable(runs, HEADLINES)),
      'losses',
      losses(runs),
    ),
  };
}

export function writePages(): void {
  for (const [path, text] of Object.entries(pages())) {
    writeFileSync(new URL(path, ROOT), text);
    console.error(`Wrote ${path}`);
  }
}
