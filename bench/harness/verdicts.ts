import { isMeasured, lead, type Row, type Verdict } from './results.js';
import { SOME_GARBAGE, type Target } from './suite.js';

/** Judges the targets whose rows were run. */
export function judge(targets: readonly Target[], rows: readonly Row[]): Verdict[] {
  return targets.flatMap((target) => {
    const row = rows.find(({ name }) => name === target.row);
    return row ? [{ target, ...outcome(target, row, rows) }] : [];
  });
}

function outcome(target: Target, row: Row, rows: readonly Row[]): Omit<Verdict, 'target'> {
  if (!isMeasured(row.ours)) return { status: 'missed' };
  if ('atMost' in target) return bounded(row.ours.value, target.atMost);
  if ('garbageFree' in target) {
    const actual = row.ours.bytes;
    return actual === undefined
      ? { status: 'not measured' }
      : { status: actual < SOME_GARBAGE ? 'met' : 'missed', actual };
  }
  if ('of' in target) {
    const base = rows.find(({ name }) => name === target.of)?.ours;
    if (!isMeasured(base)) return { status: 'not measured' };
    if ('within' in target) return bounded(row.ours.value / base.value, target.within);
    const actual = base.value / row.ours.value;
    return { status: actual >= target.times ? 'met' : 'missed', actual };
  }
  const actual = lead(row, [...target.rivals])?.ratio;
  if (actual === undefined) return { status: 'not measured' };
  if (actual < target.times) return { status: 'missed', actual };
  return { status: target.rivals.every((rival) => rival in row.rivals) ? 'met' : 'partly met', actual };
}

function bounded(actual: number, limit: number): Omit<Verdict, 'target'> {
  return { status: actual <= limit ? 'met' : 'missed', actual };
}
