import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { definitions, markdown, withBlock } from './report/markdown.js';
import { readResults } from './report/results-file.js';
import { readCommandLine, runCommand, UsageError } from './support/command.js';
import { quoted } from './support/text.js';

const PAGES = 'docs/performance.md,docs/feature-costs.md,bench/README.md';
const FEATURE_SUITES = new Set(['change', 'definitions', 'gameplay', 'react', 'replication', 'rollback']);

const HELP = `Usage: npm run -s bench:tables -- FILE [FILE...] [flags]

Prints as Markdown the results that \`npm run bench -- --save FILE\` wrote, and writes them into the pages.
Each further file, from another Node or another host, adds a column.

  --pages A,B  which to write (default ${PAGES}).
               The core's figures go between <!-- bench:tables --> and <!-- /bench:tables -->,
               the features' likewise under bench:features, and the scenarios under bench:scenarios
  --print      write no page`;

await runCommand('bench:tables', (args) => {
  const { flags, words } = readCommandLine(args, { pages: 'value', print: 'switch', help: 'switch' });
  if ('help' in flags) {
    console.log(HELP);
    return 0;
  }
  const results = readResults(words.slice(0, 1));
  const others = words.slice(1).map((file) => readResults([file]));
  const figures = (areFeatures: boolean): string => {
    const suites = results.suites.filter(({ name }) => FEATURE_SUITES.has(name) === areFeatures);
    return suites.length === 0 ? '' : markdown({ ...results, suites }, others);
  };
  const blocks = { tables: figures(false), features: figures(true), scenarios: definitions(results) };
  console.log(Object.values(blocks).join('\n\n'));
  if ('print' in flags) return 0;

  const pages = (flags.pages ?? PAGES).split(',').map((file) => {
    let text = existsSync(file) ? readFileSync(file, 'utf8') : '';
    const held = Object.entries(blocks).filter(([name]) => withBlock(text, name, ''));
    if (held.length === 0)
      throw new UsageError(`${quoted(file)} is missing, or has no pair of markers. No page was written.`);
    // A run of some suites leaves the figures of a page that has none of them.
    for (const [name, block] of held) if (block !== '') text = withBlock(text, name, block) ?? text;
    return { file, text };
  });
  for (const { file, text } of pages) {
    writeFileSync(file, text);
    console.error(`Wrote ${quoted(file)}`);
  }
  return 0;
});
