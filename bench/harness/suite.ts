/**
 * A suite is a list of scenarios and targets. A scenario is one piece of work, which each of its contenders does in
 * a process of its own. Ours are `hookwright` and its variants, such as `hookwright:kernel`; any other is a rival.
 * Each of ours makes one row, `move_100k` or `move_100k:kernel`, beside all the rivals. Lower is better in every unit.
 */
export interface Suite {
  readonly name: string;
  readonly title: string;
  /** The folder under bench/ of a package that it needs installed, such as `packages/react`. */
  readonly package?: string;
  readonly scenarios: readonly Scenario[];
  readonly targets: readonly Target[];
}

export interface Scenario {
  readonly name: string;
  /** The definition that readers see: the work, and what one operation is. */
  readonly work: string;
  readonly unit: Unit;
  readonly contenders: readonly string[];
  /** Whether `measure` times nothing in its first turn, so that contenders can set up side by side. */
  readonly setsUpFirst?: boolean;
  /** For work that takes longer than the usual time-out. */
  readonly timeoutSeconds?: number;
  /** Whether it can run on other hosts than Node. */
  readonly portable?: boolean;
  /** Runs in the contender's own process, which ends as soon as this resolves. */
  measure(contender: string, effort: Effort): Promise<Measurement>;
}

export type Unit = 'ns' | 'bytes';
export type Effort = 'quick' | 'full';

export interface Measurement {
  readonly value: number;
  /** Heap bytes allocated per operation. */
  readonly bytes?: number;
  /** Must be the same for every contender in the scenario. */
  readonly checksum?: number;
  readonly note?: string;
}

export type Target =
  /** The best of these rivals' values, over the row's, is at least `times`. */
  | { readonly row: string; readonly times: number; readonly rivals: readonly string[] }
  /** The value of another row in the suite, over this one's, is at least `times`. */
  | { readonly row: string; readonly times: number; readonly of: string }
  /** The row allocates less than `SOME_GARBAGE`. */
  | { readonly row: string; readonly garbageFree: true }
  /** The row's value is at most this. */
  | { readonly row: string; readonly atMost: number }
  /** The row's value is at most `within` times that of another row in the suite. */
  | { readonly row: string; readonly within: number; readonly of: string };

/** In bytes per operation. Less is the noise of counting. */
export const SOME_GARBAGE = 0.1;

export const OURS = 'hookwright';
/** Our package at another commit. It has our variants, each for its own row alone. */
export const BASELINE = 'baseline';

export function libraryOf(contender: string): string {
  return contender.split(':')[0];
}

export function isOurs(contender: string): boolean {
  return libraryOf(contender) === OURS;
}

export function isRival(contender: string): boolean {
  return ![OURS, BASELINE].includes(libraryOf(contender));
}

export function baselineOf(contender: string): string {
  return BASELINE + contender.slice(OURS.length);
}

export function rowName(scenario: string, contender: string): string {
  return scenario + contender.slice(libraryOf(contender).length);
}
