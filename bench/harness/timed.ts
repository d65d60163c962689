import { loadBundled } from './bundler.js';
import { moduleOf } from './libraries.js';
import type { Scenario } from './suite.js';
import { time, type Workload } from './timing.js';

export interface TimedScenario<Library> {
  readonly name: string;
  readonly work: string;
  readonly contenders: readonly string[];
  /** In one step. */
  readonly operations: number | (() => number);
  /** The path under bench/ of a contender's module, if not that of the common scenarios. */
  module?(contender: string): string;
  build(library: Library): Workload;
}

/** What `warmUp` returns is kept, because V8 forgets the types of objects that it has collected. */
const warmedUp: unknown[] = [];

/** A scenario that loads the contender's module, calls its `warmUp`, builds a workload from it and times that. */
export function timed<Library>({
  operations,
  module = moduleOf,
  build,
  ...scenario
}: TimedScenario<Library>): Scenario {
  return {
    ...scenario,
    unit: 'ns',
    async measure(contender, effort) {
      const library = await loadBundled<Library & { warmUp?(): object }>(module(contender));
      warmedUp.push(library.warmUp?.());
      return time(build(library), typeof operations === 'number' ? operations : operations(), effort);
    },
  };
}
