import { isMeasured, lead, type Results, rowsIn, rowsOf, type ScenarioResult } from '../harness/results.js';
import { isRival, SOME_GARBAGE } from '../harness/suite.js';
import { aligned } from '../support/text.js';
import { bytesText, machineText, ratioText, valueText, verdictLines } from './cells.js';

/** A line per contender. A rival's line ends with its value over each of ours: above 1×, we are ahead. */
export function scenarioText(scenario: ScenarioResult): string {
  const { name, unit, cells } = scenario;
  const rows = rowsOf([scenario]);
  const hasRivals = Object.keys(cells).some(isRival);
  const ratioHeadings = hasRivals ? rows.map((row) => `÷ ${row.name.split(':')[1] ?? 'hookwright'}`) : [];
  const lines = Object.entries(cells).map(([contender, cell]) => [
    `  ${contender}`,
    valueText(cell, unit),
    isMeasured(cell) && cell.bytes !== undefined ? bytesText(cell.bytes) : '',
    ...ratioHeadings.map((_, k) => {
      const ratio = lead(rows[k], [contender])?.ratio;
      return ratio === undefined ? '' : ratioText(ratio);
    }),
  ]);
  const headings = unit === 'ns' ? ['time/op', 'heap/op'] : ['', ''];
  const notes = Object.entries(cells).flatMap(([contender, cell]) =>
    cell.note ? [`  ${contender}: ${cell.note}`] : [],
  );
  return [aligned([[name.padEnd(28), ...headings, ...ratioHeadings], ...lines]), ...notes, ''].join('\n');
}

const SLOWER = 1.1;

/** Our figure over the baseline's: above 1×, we have become slower or larger. */
function baselineLines(results: Results): string[][] {
  const lines = rowsIn(results).flatMap(({ name, unit, ours, baseline }) => {
    if (!baseline) return [];
    const values = [name, valueText(ours, unit), valueText(baseline, unit)];
    if (!isMeasured(ours) || !isMeasured(baseline)) return [[...values, '', '', '', '']];
    const ratio = ours.value === baseline.value ? 1 : ours.value / baseline.value;
    const heap = [ours, baseline].map(({ bytes }) => (bytes === undefined ? '' : bytesText(bytes)));
    const litters = (ours.bytes ?? 0) >= SOME_GARBAGE && (baseline.bytes ?? 0) < SOME_GARBAGE;
    const remarks = [ratio > SLOWER ? 'WORSE' : '', litters ? 'NEW GARBAGE' : ''];
    return [[...values, ratioText(ratio), ...heap, remarks.join(' ').trim()]];
  });
  return [['Row', 'Now', results.versions.baseline, 'Now ÷ then', 'Heap now', 'Heap then', ''], ...lines];
}

export function summaryText(results: Results): string {
  const tables = [
    verdictLines(results.suites).filter((line) => line[3] !== 'not measured'),
    baselineLines(results),
  ].filter((lines) => lines.length > 1);
  return [...tables.map(aligned), machineText(results)].join('\n\n');
}
