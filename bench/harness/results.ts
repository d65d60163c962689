/** What a run produces, and `--json` prints. The tables, the verdicts and the chart all come from this alone. */
import { baselineOf, isOurs, isRival, type Measurement, rowName, type Target, type Unit } from './suite.js';

export interface Failure {
  readonly failure: 'timed out' | 'failed' | 'skipped';
  readonly note: string;
}
export type Cell = Measurement | Failure;

export interface ScenarioResult {
  readonly name: string;
  readonly work: string;
  readonly unit: Unit;
  /** Each cell is the median of this many. */
  readonly rounds: number;
  /** By contender. */
  readonly cells: Readonly<Record<string, Cell>>;
}

export interface Verdict {
  readonly target: Target;
  /** `partly met`: met against the rivals that ran, but the target names others too. */
  readonly status: 'met' | 'partly met' | 'missed' | 'not measured';
  /** The ratio or the value that the target bounds. */
  readonly actual?: number;
}

export interface SuiteResult {
  readonly name: string;
  readonly title: string;
  readonly scenarios: readonly ScenarioResult[];
  readonly verdicts: readonly Verdict[];
}

export interface Results {
  readonly node: string;
  /** The name and version of what ran the workloads, if not Node. */
  readonly host?: string;
  readonly cpu: string;
  readonly cores: number;
  readonly effort: string;
  readonly versions: Readonly<Record<string, string>>;
  readonly suites: readonly SuiteResult[];
}

export interface Row {
  readonly name: string;
  readonly unit: Unit;
  readonly ours: Cell;
  readonly baseline?: Cell;
  readonly rivals: Readonly<Record<string, Cell>>;
}

export function isMeasured(cell: Cell | undefined): cell is Measurement {
  return cell !== undefined && 'value' in cell;
}

export function rowsOf(scenarios: readonly ScenarioResult[]): Row[] {
  return scenarios.flatMap(({ name, unit, cells }) => {
    const entries = Object.entries(cells);
    const rivals = Object.fromEntries(entries.filter(([contender]) => isRival(contender)));
    return entries
      .filter(([contender]) => isOurs(contender))
      .map(([contender, ours]) => ({
        name: rowName(name, contender),
        unit,
        ours,
        baseline: cells[baselineOf(contender)],
        rivals,
      }));
  });
}

export function rowsIn({ suites }: Results): Row[] {
  return rowsOf(suites.flatMap(({ scenarios }) => scenarios));
}

/** The best of the named rivals, and its value over ours: above 1, we are ahead. */
export function lead(row: Row, among = Object.keys(row.rivals)): { rival: string; ratio: number } | undefined {
  if (!isMeasured(row.ours)) return undefined;
  let best: { rival: string; ratio: number } | undefined;
  for (const rival of among) {
    const cell = row.rivals[rival];
    if (!isMeasured(cell)) continue;
    const ratio = cell.value / row.ours.value;
    if (!best || ratio < best.ratio) best = { rival, ratio };
  }
  return best;
}

/** What makes a run invalid: a crash, a time-out of ours, or contenders that did not do the same work. */
export function problemsOf(scenarios: readonly ScenarioResult[]): string[] {
  return scenarios.flatMap(({ name, cells }) => {
    const problems: string[] = [];
    const checksums = new Map<number, string[]>();
    for (const [contender, cell] of Object.entries(cells)) {
      if (!isMeasured(cell)) {
        if (cell.failure !== 'failed' && !isOurs(contender)) continue;
        problems.push(`${name}: ${contender} ${cell.failure}: ${cell.note}`);
      } else if (cell.checksum !== undefined) {
        checksums.set(cell.checksum, [...(checksums.get(cell.checksum) ?? []), contender]);
      }
    }
    if (checksums.size > 1) {
      const groups = [...checksums].map(([checksum, contenders]) => `${checksum} from ${contenders.join(', ')}`);
      problems.push(`${name}: the checksums differ: ${groups.join('; ')}`);
    }
    return problems;
  });
}
