// Counts the library's work without a clock: the blocks of its code that run, by V8's coverage counters.
// Only code that is compiled later has counters, so import the library after this module, with `await import`.
// It does not see inside a built-in, such as `indexOf` or `copyWithin`.
import { Session } from 'node:inspector/promises';
import { setFlagsFromString } from 'node:v8';

// Optimised code does not count its calls.
setFlagsFromString('--max-optimized-bytecode-size=0');
const session = new Session();
session.connect();
await session.post('Profiler.enable');
await session.post('Profiler.startPreciseCoverage', { callCount: true, detailed: true });

const LIBRARY = ['dist', 'src'].map((folder) => new URL(`../../${folder}/`, import.meta.url).href);

/** Since the last call. */
async function blocksRun(): Promise<number> {
  const { result } = await session.post('Profiler.takePreciseCoverage');
  return result
    .filter(({ url }) => LIBRARY.some((folder) => url.startsWith(folder)))
    .flatMap(({ functions }) => functions.flatMap(({ ranges }) => ranges))
    .reduce((sum, { count }) => sum + count, 0);
}

export async function workOf(run: () => void): Promise<number> {
  await blocksRun();
  run();
  return blocksRun();
}
