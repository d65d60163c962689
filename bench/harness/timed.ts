import { timeBevy } from './bevy.js';
import { loadBundled } from './bundler.js';
import { HOST, onHost } from './hosts.js';
import { BEVY, moduleOf } from './libraries.js';
import { timeRemotes } from './remote.js';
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
  build(library: Library, contender: string): Workload;
}

/** The name of one of a library's workloads, and its arguments. */
export type Call<Library> = {
  [Name in keyof Library]: Library[Name] extends (...args: infer Args) => Workload ? [Name, ...Args] : never;
}[keyof Library];

export interface PortableScenario<Library> extends Omit<TimedScenario<Library>, 'build'> {
  readonly call: Call<Library>;
  /** Whether components come and go in the timed work. */
  readonly structural?: boolean;
}

/** What `warmUp` returns is kept, because V8 forgets the types of objects that it has collected. */
const warmedUp: unknown[] = [];

function countOf(operations: number | (() => number)): number {
  return typeof operations === 'number' ? operations : operations();
}

/**
 * A scenario that loads the contender's module, calls its `warmUp` if it has one, builds a workload from it and times
 * that.
 */
export function timed<Library>({
  operations,
  module = moduleOf,
  build,
  ...scenario
}: TimedScenario<Library>): Scenario {
  return {
    ...scenario,
    unit: 'ns',
    setsUpFirst: true,
    async measure(contender, effort) {
      const library = await loadBundled<Library & { warmUp?(): object }>(module(contender));
      warmedUp.push(library.warmUp?.());
      return time(build(library, contender), countOf(operations), effort);
    },
  };
}

/** A timed scenario whose workload is named by plain data, so that Bevy and other hosts can run it too. */
export function portable<Library>({ call, structural = false, ...rest }: PortableScenario<Library>): Scenario {
  const { operations, module = moduleOf } = rest;
  const [name, ...args] = call;
  const scenario = timed<Record<keyof Library, (...args: unknown[]) => Workload>>({
    ...rest,
    build: (library) => library[name](...args),
  });
  return {
    ...scenario,
    portable: true,
    measure(contender, effort) {
      const host = process.env[HOST];
      if (host)
        return onHost(
          host,
          module(contender),
          call,
          async (ask) => (await timeRemotes([ask], countOf(operations), effort))[0],
        );
      if (contender === BEVY) return timeBevy(call, structural, countOf(operations), effort);
      return scenario.measure(contender, effort);
    },
  };
}
