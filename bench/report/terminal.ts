import { isMeasured, lead, type Results, rowsOf, type ScenarioResult } from '../harness/results.js';
import { isOurs } from '../harness/suite.js';
import { aligned } from '../support/text.js';
import { bytesText, machineText, ratioText, valueText, verdictLines } from './cells.js';

/** A line per contender. A rival's line ends with its value over each of ours: above 1×, we are ahead. */
export function scenarioText(scenario: ScenarioResult): string {
  const { name, unit, cells } = scenario;
  const rows = rowsOf([scenario]);
  const hasRivals = !Object.keys(cells).every(isOurs);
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
    isMeasured(cell) && cell.note ? [`  ${contender}: ${cell.note}`] : [],
  );
  return [aligned([[name.padEnd(28), ...headings, ...ratioHeadings], ...lines]), ...notes, ''].join('\n');
}

export function summaryText(results: Results): string {
  const lines = verdictLines(results.suites);
  return `${lines.length > 1 ? `${aligned(lines)}\n\n` : ''}${machineText(results)}`;
}
