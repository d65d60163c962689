import { BEVY } from '../harness/libraries.js';
import { type Cell, isMeasured, lead, type Results, type Row, rowsOf, type SuiteResult } from '../harness/results.js';
import { OURS, SOME_GARBAGE } from '../harness/suite.js';
import { bytesText, machineText, ratioText, valueText, verdictLines } from './cells.js';

/** The first `textColumns` are set to the left, and the rest to the right. A column with no figures is left out. */
function table([headings, ...lines]: readonly string[][], textColumns = 1): string {
  const rule = headings.map((_, column) => (column < textColumns ? '---' : '--:'));
  const isUsed = (_: string, column: number): boolean => lines.some((cells) => cells[column] !== '');
  const escaped = (cell: string): string => cell.replace(/[|<]/g, '\\$&');
  return [headings, rule, ...lines].map((cells) => `| ${cells.filter(isUsed).map(escaped).join(' | ')} |`).join('\n');
}

function oursText({ ours, unit }: Row): string {
  const bytes = (isMeasured(ours) && ours.bytes) || 0;
  return bytes >= SOME_GARBAGE ? `${valueText(ours, unit)}, ${bytesText(bytes)}` : valueText(ours, unit);
}

/** In bold where we lose. */
function rivalText(row: Row, rival: string): string {
  const cell: Cell | undefined = row.rivals[rival];
  if (!isMeasured(cell)) return cell?.failure ?? '';
  const ratio = lead(row, [rival])?.ratio;
  if (ratio === undefined) return '';
  return ratio < 1 ? `**${ratioText(ratio)}**` : ratioText(ratio);
}

function leadText(row: Row, among = Object.keys(row.rivals).filter((rival) => rival !== BEVY)): string {
  const ratio = lead(row, among)?.ratio;
  return ratio === undefined ? '' : ratioText(ratio);
}

function busyText({ ours, empty }: Row): string {
  return isMeasured(ours) && isMeasured(empty) ? ratioText(ours.value / empty.value) : '';
}

/** Our figure and ratio in the same row of another run. */
function otherText(name: string, { suites }: Results): string {
  const row = rowsOf(suites.flatMap(({ scenarios }) => scenarios)).find((each) => each.name === name);
  if (!row) return '';
  const toBevy = leadText(row, [BEVY]);
  return [valueText(row.ours, row.unit), leadText(row), toBevy && `${toBevy} Bevy`].filter(Boolean).join(', ');
}

function suiteText({ title, scenarios }: SuiteResult, { versions }: Results, others: readonly Results[]): string {
  const rows = rowsOf(scenarios);
  const rivals = [...new Set(rows.flatMap((row) => Object.keys(row.rivals)))];
  const figures = rows.map((row) => {
    const theirs = rivals.map((rival) => rivalText(row, rival));
    const elsewhere = others.map((other) => otherText(row.name, other));
    return [`\`${row.name}\``, oursText(row), busyText(row), ...theirs, ...elsewhere];
  });
  const headings = [
    ...['Row', OURS, 'Busy ÷ empty'],
    ...rivals.map((rival) => `${rival} ${versions[rival] ?? ''}`.trim()),
    ...others.map(({ host, node }) => host ?? `Node ${node}`),
  ];
  return `### ${title}\n\n${table([headings, ...figures])}`;
}

/** Each of `others`, a run on another host, adds a column. */
export function markdown(results: Results, others: readonly Results[] = []): string {
  const key =
    'A time is per operation, and is followed by heap bytes per operation where that is 0.1 or more. ' +
    `Under a rival is its figure over that of ${OURS}: above 1×, ${OURS} is ahead, and bold is a loss. ` +
    'Under another host is our figure there, and the ratio to the best rival in JavaScript.';
  const [headings, ...verdicts] = verdictLines(results.suites);
  const judged = verdicts.filter(([, , , verdict]) => verdict !== 'not measured');
  const missed = judged
    .filter(([, , , verdict]) => verdict === 'MISSED')
    .map(([row, target, measured]) => [`\`${row}\``, target, measured]);
  const tally = `This run met ${judged.length - missed.length} of ${judged.length} targets.`;
  return [
    `${machineText(results)}. ${key}`,
    ...results.suites.map((suite) => suiteText(suite, results, others)),
    '### Targets',
    ...(missed.length > 0 ? [`${tally} It missed these:`, table([headings.slice(0, 3), ...missed], 2)] : [tally]),
  ].join('\n\n');
}

/** What each scenario does. */
export function definitions({ suites }: Results): string {
  const suiteDefinitions = ({ title, scenarios }: SuiteResult): string =>
    `### ${title}\n\n${table([['Scenario', 'Work'], ...scenarios.map(({ name, work }) => [`\`${name}\``, work])], 2)}`;
  return suites.map(suiteDefinitions).join('\n\n');
}

/** The page with `text` between `<!-- bench:NAME -->` and `<!-- /bench:NAME -->`, or undefined if it lacks them. */
export function withBlock(page: string, name: string, text: string): string | undefined {
  const opening = `<!-- bench:${name} -->`;
  const start = page.indexOf(opening);
  const end = page.indexOf(`<!-- /bench:${name} -->`, start);
  if (start < 0 || end < 0) return undefined;
  return `${page.slice(0, start)}${opening}\n\n${text}\n\n${page.slice(end)}`;
}
