import { UsageError } from '../support/command.js';
import { quoted } from '../support/text.js';
import { isOurs, isRival, libraryOf, rowName, type Scenario, type Suite } from './suite.js';

export function rowNamesOf({ name, contenders }: Scenario): string[] {
  return contenders.filter(isOurs).map((contender) => rowName(name, contender));
}

/** A filter that is the whole name of a suite or a row picks just that. Any other picks the rows that contain it. */
function rowsMatching(suites: readonly Suite[], filter: string): string[] {
  const suite = suites.find(({ name }) => name === filter);
  if (suite) return suite.scenarios.flatMap(rowNamesOf);
  const rows = suites.flatMap(({ scenarios }) => scenarios.flatMap(rowNamesOf));
  const matching = rows.includes(filter) ? [filter] : rows.filter((row) => row.includes(filter));
  if (matching.length === 0) throw new UsageError(`No suite or row matches ${quoted(filter)}. --list shows them all.`);
  return matching;
}

/**
 * Narrows the suites to the rows that the filters pick, and the rivals to `libraries` if that is given.
 * `whole` keeps every row of a scenario that has one picked.
 */
export function select(
  suites: readonly Suite[],
  filters: readonly string[],
  libraries?: readonly string[],
  whole = false,
): Suite[] {
  const scenarios = suites.flatMap((suite) => suite.scenarios);
  const known = new Set(scenarios.flatMap(({ contenders }) => contenders.map(libraryOf)));
  for (const library of libraries ?? []) {
    if (!known.has(library)) throw new UsageError(`--libs takes ${[...known].join(', ')}, not ${quoted(library)}.`);
  }

  const rows = new Set((filters.length > 0 ? filters : ['']).flatMap((filter) => rowsMatching(suites, filter)));
  for (const target of suites.flatMap(({ targets }) => targets)) {
    if ('of' in target && rows.has(target.row)) rows.add(target.of);
  }
  for (const names of whole ? scenarios.map(rowNamesOf) : []) {
    if (names.some((name) => rows.has(name))) for (const name of names) rows.add(name);
  }
  const narrow = (scenario: Scenario): Scenario => ({
    ...scenario,
    contenders: scenario.contenders.filter(
      (contender) =>
        (isRival(contender) || rows.has(rowName(scenario.name, contender))) &&
        (isOurs(contender) || (libraries?.includes(libraryOf(contender)) ?? true)),
    ),
  });
  return suites
    .map((suite) => ({ ...suite, scenarios: suite.scenarios.map(narrow).filter((s) => s.contenders.some(isOurs)) }))
    .filter((suite) => suite.scenarios.length > 0);
}

/** The portable scenarios, with bitECS as the only rival. The targets are Node's, so they go. */
export function forOtherHost(suites: readonly Suite[]): Suite[] {
  const narrow = (scenario: Scenario): Scenario => ({
    ...scenario,
    contenders: scenario.contenders.filter((contender) => isOurs(contender) || contender === 'bitecs'),
  });
  return suites.map((suite) => ({
    ...suite,
    targets: [],
    scenarios: suite.scenarios.filter(({ portable }) => portable).map(narrow),
  }));
}
