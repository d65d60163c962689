import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { HEADLINES } from './harness/libraries.js';
import { chart } from './report/chart.js';
import { readResults } from './report/results-file.js';
import { readCommandLine, runCommand, UsageError } from './support/command.js';
import { quoted } from './support/text.js';

const DEFAULT_OUT = 'docs/benchmark.svg';
const DEFAULT_SCENARIOS = HEADLINES.filter((row) => !row.includes(':')).join(',');

const HELP = `Usage: npm run bench:chart -- FILE [flags]

Draws as SVG the results that \`npm run bench -- --save FILE\` wrote.

  --out FILE       where to write it (default ${DEFAULT_OUT})
  --scenarios A,B  which to draw (default ${DEFAULT_SCENARIOS})`;

await runCommand('bench:chart', (args) => {
  const { flags, words } = readCommandLine(args, { out: 'value', scenarios: 'value', help: 'switch' });
  if ('help' in flags) {
    console.log(HELP);
    return 0;
  }
  const results = readResults(words);
  const timed = results.suites.flatMap(({ scenarios }) => scenarios).filter(({ unit }) => unit === 'ns');
  const scenarios = (flags.scenarios ?? DEFAULT_SCENARIOS).split(',').map((name) => {
    const scenario = timed.find((each) => each.name === name);
    if (!scenario) throw new UsageError(`The results have no timed scenario ${quoted(name)}. Choose with --scenarios.`);
    return scenario;
  });
  const out = flags.out ?? DEFAULT_OUT;
  mkdirSync(dirname(out), { recursive: true });
  writeFileSync(out, chart(results, scenarios));
  console.log(`Wrote ${quoted(out)}`);
  return 0;
});
