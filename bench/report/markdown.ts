import { type Cell, isMeasured, lead, type Results, rowsOf, type SuiteResult } from '../harness/results.js';
import { OURS, type Unit } from '../harness/suite.js';
import { bytesText, machineText, ratioText, valueText, verdictLines } from './cells.js';

/** The first `textColumns` are set to the left, and the rest to the right. */
function table([headings, ...lines]: readonly string[][], textColumns = 1): string {
  const rule = headings.map((_, column) => (column < textColumns ? '---' : '--:'));
  const escaped = (cell: string): string => cell.replace(/[|<]/g, '\\$&');
  return [headings, rule, ...lines].map((cells) => `| ${cells.map(escaped).join(' | ')} |`).join('\n');
}

function cellText(cell: Cell | undefined, unit: Unit, best: number): string {
  if (!isMeasured(cell)) return cell?.failure ?? '';
  const value = cell.value === best ? `**${valueText(cell, unit)}**` : valueText(cell, unit);
  return (cell.bytes ?? 0) >= 0.1 ? `${value}, ${bytesText(cell.bytes ?? 0)}` : value;
}

function suiteText({ title, scenarios }: SuiteResult, versions: Results['versions']): string {
  const rows = rowsOf(scenarios);
  const rivals = [...new Set(rows.flatMap((row) => Object.keys(row.rivals)))];
  const figures = rows.map((row) => {
    const cells = [row.ours, ...rivals.map((rival) => row.rivals[rival])];
    const ratio = lead(row)?.ratio;
    const best = ratio === undefined ? Number.NaN : Math.min(...cells.filter(isMeasured).map(({ value }) => value));
    const texts = cells.map((cell) => cellText(cell, row.unit, best));
    return [`\`${row.name}\``, texts[0], ratio === undefined ? '' : ratioText(ratio), ...texts.slice(1)];
  });
  const headings = ['Row', OURS, 'Ratio', ...rivals.map((rival) => `${rival} ${versions[rival] ?? ''}`.trim())];
  const definitions = scenarios.map(({ name, work }) => [`\`${name}\``, work]);
  return [`### ${title}`, table([headings, ...figures]), table([['Scenario', 'Work'], ...definitions], 2)].join('\n\n');
}

export function markdown(results: Results): string {
  const key =
    'A time is per operation, and is followed by heap bytes per operation where that is 0.1 or more. ' +
    `The ratio is the best other figure over that of ${OURS}: above 1×, ${OURS} is ahead.`;
  const [headings, ...verdicts] = verdictLines(results.suites);
  return [
    `${machineText(results)}. ${key}`,
    ...results.suites.map((suite) => suiteText(suite, results.versions)),
    '### Targets',
    table([headings, ...verdicts.map(([row, ...rest]) => [`\`${row}\``, ...rest])], 2),
  ].join('\n\n');
}
