// Runs compiled snippets in turn, and prints as JSON what each one logged and threw. A process each would take a minute.
import { pathToFileURL } from 'node:url';
import { format } from 'node:util';

const print = console.log;
const results = {};
for (const file of process.argv.slice(2)) {
  const printed = [];
  results[file] = { printed };
  console.log = (...values) => printed.push(...format(...values).split('\n'));
  try {
    await import(pathToFileURL(file).href);
  } catch (error) {
    results[file].error = format(error);
  }
}
print(JSON.stringify(results));
