import { buildBaseline } from './harness/baseline.js';
import { problemsOf } from './harness/results.js';
import { type RunOptions, runSuites } from './harness/run.js';
import { forOtherHost, rowNamesOf, select } from './harness/select.js';
import { record, writePages } from './report/published.js';
import { HEADLINES } from './report/rows.js';
import { scenarioText, summaryText } from './report/terminal.js';
import { SUITES } from './suites/index.js';
import { readCommandLine, runCommand, UsageError, wholeNumber } from './support/command.js';

const HELP = `Usage: npm run bench -- [filter...] [flags]

Measures the built package, bundled and minified, beside other libraries, one process per library and scenario.
A filter is the name of a suite (${SUITES.map(({ name }) => name).join(', ')}), the name of a row, or a part of
rows' names, such as "move" or ":kernel". "headlines" is the rows of the manual's table.

  --list         show the rows and what they do, and measure nothing
  --libs A,B     run only these rivals; "--libs hookwright" runs none
  --baseline REF also run our package as it was at that commit, in the same turns
  --host NAME    run on bun or in firefox, against bitECS. Only some suites can
  --quick        time each cell for a third as long
  --rounds N     run each scenario N times, and keep the medians (default 1). A rival far behind the rest runs once
  --timeout S    give up on a rival's cell after S seconds (default 20)
  --check        exit with 1 if a target is missed
  --json         print the results as JSON in place of the tables
  --publish      merge whole scenarios into bench/results, and write the tables and the chart
  --help         show this

A crash or a difference between checksums always exits with 1.
Rivals other than bitECS are installed in bench/peers on first use. Bevy needs cargo, and is skipped without it.`;

const FLAGS = {
  list: 'switch',
  libs: 'value',
  baseline: 'value',
  host: 'value',
  quick: 'switch',
  rounds: 'value',
  timeout: 'value',
  check: 'switch',
  json: 'switch',
  publish: 'switch',
  help: 'switch',
} as const;

await runCommand('bench', async (args) => {
  const { flags, words } = readCommandLine(args, FLAGS);
  if ('help' in flags) {
    console.log(HELP);
    return 0;
  }
  const publishes = 'publish' in flags;
  if (publishes && ['libs', 'baseline', 'quick'].some((flag) => flag in flags))
    throw new UsageError('--publish takes whole runs, so it goes with none of --libs, --baseline and --quick.');
  const known = flags.host ? forOtherHost(SUITES) : SUITES;
  const rows = known.flatMap(({ scenarios }) => scenarios.flatMap(rowNamesOf));
  const headlines = HEADLINES.map(([row]) => row).filter((row) => rows.includes(row));
  const filters = words.flatMap((word) => (word === 'headlines' ? headlines : word));
  const suites = select(known, filters, flags.libs?.toLowerCase().split(','), publishes);
  if ('list' in flags) {
    for (const { name, title, scenarios } of suites) {
      console.log(`${name}: ${title}`);
      for (const scenario of scenarios) console.log(`  ${rowNamesOf(scenario).join(', ')}\n      ${scenario.work}`);
    }
    return 0;
  }

  const options: RunOptions = {
    effort: 'quick' in flags ? 'quick' : 'full',
    rounds: wholeNumber('rounds', flags.rounds ?? '1', 1, 99),
    timeoutSeconds: wholeNumber('timeout', flags.timeout ?? '20', 1, 3600),
    baseline: flags.baseline ? buildBaseline(flags.baseline) : undefined,
    host: flags.host?.toLowerCase(),
    checkTypes: words.length === 0,
  };
  const results = await runSuites(suites, options, (scenario) => {
    if (!('json' in flags)) console.log(scenarioText(scenario));
  });
  console.log('json' in flags ? JSON.stringify(results, null, 2) : summaryText(results));

  const problems = problemsOf(results.suites.flatMap(({ scenarios }) => scenarios));
  for (const problem of problems) console.error(problem);
  if (publishes && problems.length > 0) console.error('Nothing was published.');
  else if (publishes) {
    record(results);
    writePages();
  }
  const missed = results.suites.some(({ verdicts }) => verdicts.some(({ status }) => status === 'missed'));
  return problems.length > 0 || ('check' in flags && missed) ? 1 : 0;
});
