import { readFileSync } from 'node:fs';
import { problemsOf, type Results } from '../harness/results.js';
import { UsageError } from '../support/command.js';
import { quoted } from '../support/text.js';

/** Reads the one file that `words` names. Refuses an invalid run, so that its figures are not published. */
export function readResults(words: readonly string[]): Results {
  if (words.length !== 1) throw new UsageError('Name one file, written by `npm run bench -- --save FILE`.');
  const [file] = words;
  let results: Results;
  let problems: string[];
  try {
    results = JSON.parse(readFileSync(file, 'utf8'));
    problems = problemsOf(results.suites.flatMap(({ scenarios }) => scenarios));
  } catch (error) {
    throw new UsageError(`Cannot read benchmark results from ${quoted(file)}: ${quoted((error as Error).message)}`);
  }
  if (problems.length > 0) throw new UsageError(`${quoted(file)} holds an invalid run: ${quoted(problems[0])}`);
  return results;
}
