import { markdown } from './report/markdown.js';
import { readResults } from './report/results-file.js';
import { readCommandLine, runCommand } from './support/command.js';

const HELP = `Usage: npm run -s bench:tables -- FILE

Prints as Markdown the results that \`npm run bench -- --save FILE\` wrote.`;

await runCommand('bench:tables', (args) => {
  const { flags, words } = readCommandLine(args, { help: 'switch' });
  console.log('help' in flags ? HELP : markdown(readResults(words)));
  return 0;
});
