/** The generated tables. Of several runs, the first is the main one, and the others are on other hosts. */
import { BEVY } from '../harness/libraries.js';
import { isMeasured, lead, type Results, type Row, rowsIn, rowsOf, type SuiteResult } from '../harness/results.js';
import { OURS, SOME_GARBAGE } from '../harness/suite.js';
import { bytesText, hostText, machineText, nameOf, ratioText, valueText, verdictLines } from './cells.js';
import { FEATURES, REASONS, type Shown } from './rows.js';

const KEY = `A ratio is the rival's figure over ours: above 1×, ${OURS} is ahead, and bold is a loss.`;

/** The first `textColumns` are set to the left, and the rest to the right. A column with no figures is left out. */
function table([headings, ...lines]: readonly string[][], textColumns = 1): string {
  const rule = headings.map((_, column) => (column < textColumns ? '---' : '--:'));
  const isUsed = (_: string, column: number): boolean => lines.some((cells) => cells[column] !== '');
  const escaped = (cell: string): string => cell.replace(/[|<]/g, '\\$&');
  return [headings, rule, ...lines].map((cells) => `| ${cells.filter(isUsed).map(escaped).join(' | ')} |`).join('\n');
}

function rowIn(run: Results, name: string): Row | undefined {
  return rowsIn(run).find((row) => row.name === name);
}

function oursText({ ours, unit }: Row): string {
  const bytes = (isMeasured(ours) && ours.bytes) || 0;
  return valueText(ours, unit) + (bytes >= SOME_GARBAGE ? `, ${bytesText(bytes)} of garbage` : '');
}

function leadText(best: ReturnType<typeof lead>, named: boolean): string {
  if (!best) return '';
  const ratio = best.ratio < 1 ? `**${ratioText(best.ratio)}**` : ratioText(best.ratio);
  return named ? `${ratio} ${nameOf(best.rival)}` : ratio;
}

/** Over Bevy, and over the best of the others. */
function leadsOf(row: Row): ReturnType<typeof lead>[] {
  return [
    lead(row, [BEVY]),
    lead(
      row,
      Object.keys(row.rivals).filter((rival) => rival !== BEVY),
    ),
  ];
}

function leadsText(row: Row | undefined): string {
  return row
    ? leadsOf(row)
        .flatMap((best) => leadText(best, true) || [])
        .join(', ')
    : '';
}

export function headlineTable([main, ...others]: readonly Results[], shown: Shown): string {
  const nodes = others.filter(({ host }) => !host);
  const lines = shown.flatMap(([name, words]) => {
    const row = rowIn(main, name);
    if (!row) return [];
    const [bevy, best] = leadsOf(row);
    const elsewhere = nodes.map((run) => leadsText(rowIn(run, name)));
    return [[words, valueText(row.ours, row.unit), leadText(bevy, false), leadText(best, true), ...elsewhere]];
  });
  const headings = [
    'Work',
    OURS,
    `Bevy ${main.versions[BEVY]}`,
    'Best in JavaScript',
    ...nodes.map((run) => `On ${hostText(run)}`),
  ];
  const frames = others.flatMap((run) => {
    const row = run.host && rowIn(run, shown[0][0]);
    return row ? `On ${hostText(run)}, the whole frame takes ${valueText(row.ours, row.unit)}: ${leadsText(row)}.` : [];
  });
  return [`${machineText(main)}. ${KEY}`, table([headings, ...lines]), frames.join('\n')].join('\n\n').trimEnd();
}

/** Each row that a rival wins, under its reason. Another host's loss is shown if the main run has none in its place. */
export function losses(runs: readonly Results[]): string {
  const lost = new Map<string, { text: string; reason: string }>();
  for (const run of runs) {
    for (const row of rowsIn(run)) {
      for (const [side, best] of leadsOf(row).entries()) {
        if (!best || best.ratio >= 1 || lost.has(row.name + side)) continue;
        const text = `\`${row.name}\` ${ratioText(best.ratio)} ${nameOf(best.rival)}${run === runs[0] ? '' : ` on ${hostText(run)}`}`;
        const reason = REASONS.find(([pattern]) => pattern.test(`${row.name} to ${best.rival}`))?.[1] ?? 'Also lost.';
        lost.set(row.name + side, { text, reason });
      }
    }
  }
  const all = [...lost.values()];
  return [...new Set(all.map(({ reason }) => reason))]
    .map((reason) => `- ${reason}\n  (${all.flatMap((each) => (each.reason === reason ? each.text : [])).join('; ')})`)
    .join('\n');
}

export function featureTables(run: Results): string {
  const tables = Object.entries(FEATURES).map(([heading, shown]) => {
    const lines = shown.flatMap(([name, words]) => {
      const row = rowIn(run, name);
      return row ? [[words, `\`${name}\``, oursText(row)]] : [];
    });
    return `## ${heading}\n\n${table([['Work', 'Row', 'Cost'], ...lines], 2)}`;
  });
  return [`${machineText(run)}.`, ...tables].join('\n\n');
}

function suiteText({ title, scenarios }: SuiteResult, [{ versions }, ...others]: readonly Results[]): string {
  const rows = rowsOf(scenarios);
  const rivals = [...new Set(rows.flatMap((row) => Object.keys(row.rivals)))];
  const headings = rivals.map((rival) => `${nameOf(rival)} ${versions[rival] ?? ''}`.trim());
  const lines = rows.map((row) => [
    `\`${row.name}\``,
    scenarios.find(({ name }) => name === row.name)?.work ?? '',
    oursText(row),
    ...rivals.map((rival) => leadText(lead(row, [rival]), false) || (rival in row.rivals ? 'timed out' : '')),
    ...others.map((run) => {
      const there = rowIn(run, row.name);
      return there ? [valueText(there.ours, row.unit), leadsText(there)].filter(Boolean).join(', ') : '';
    }),
  ]);
  return `## ${title}\n\n${table([['Row', 'Work', OURS, ...headings, ...others.map(hostText)], ...lines], 2)}`;
}

export function fullTables(runs: readonly Results[]): string {
  const [headings, ...verdicts] = verdictLines(runs[0].suites);
  const missed = verdicts.flatMap(([row, target, measured, verdict]) =>
    verdict === 'MISSED' ? [[`\`${row}\``, target, measured]] : [],
  );
  return `${[
    '# Every row',
    `\`npm run bench -- --publish\` writes this page, on ${machineText(runs[0])}. ${KEY}`,
    ...runs[0].suites.map((suite) => suiteText(suite, runs)),
    `## Targets\n\nOf ${verdicts.length} targets, ${missed.length} are missed.`,
    ...(missed.length > 0 ? [table([headings.slice(0, 3), ...missed], 2)] : []),
  ].join('\n\n')}\n`;
}

/** The page with `text` between `<!-- bench:NAME -->` and `<!-- /bench:NAME -->`. */
export function withBlock(page: string, name: string, text: string): string {
  const opening = `<!-- bench:${name} -->`;
  const start = page.indexOf(opening);
  const end = page.indexOf(`<!-- /bench:${name} -->`, start);
  if (start < 0 || end < 0) throw new Error(`A page has lost its pair of ${opening} markers.`);
  return `${page.slice(0, start)}${opening}\n\n${text}\n\n${page.slice(end)}`;
}
