/** A panel of bars for each scenario. The chart paints its own background, so it is legible on any page. */
import { type Cell, isMeasured, type Results, type ScenarioResult } from '../harness/results.js';
import { isOurs, isRival } from '../harness/suite.js';
import { machineText, nameOf, valueText } from './cells.js';
import { CHARTED } from './rows.js';

const MARGIN = 24;
const PANEL_WIDTH = 400;
const GUTTER = 32;
const LABEL_WIDTH = 144;
const BAR_WIDTH = PANEL_WIDTH - LABEL_WIDTH - 60;
const LINE_HEIGHT = 19;
const WIDTH = 2 * (MARGIN + PANEL_WIDTH) + GUTTER;

const STYLE = `
text { font: 12px system-ui, -apple-system, "Segoe UI", Helvetica, Arial, sans-serif; fill: #57606a }
.title { font-size: 16px } .heading { font-size: 13px } .title, .heading, text.ours { font-weight: 600; fill: #1f2328 }
.card { fill: #fff; stroke: #d0d7de } rect.ours { fill: #0969da } rect.rival { fill: #afb8c1 }
@media (prefers-color-scheme: dark) {
  text { fill: #9da7b3 } .title, .heading, text.ours { fill: #e6edf3 }
  .card { fill: #0d1117; stroke: #30363d } rect.ours { fill: #4493f8 } rect.rival { fill: #545d68 }
}`;

function text(x: number, y: number, content: string, attributes = ''): string {
  const escaped = content.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
  return `<text x="${Math.round(x)}" y="${y}"${attributes && ` ${attributes}`}>${escaped}</text>`;
}

function drawn({ cells }: ScenarioResult): [string, Cell][] {
  return Object.entries(cells).filter(([contender]) => isOurs(contender) || isRival(contender));
}

function panelHeight(scenario: ScenarioResult): number {
  return (drawn(scenario).length + 2) * LINE_HEIGHT;
}

function panel(scenario: ScenarioResult, left: number, top: number): string[] {
  const bars = drawn(scenario)
    .map(([contender, cell]) => ({ contender, cell, speed: isMeasured(cell) ? 1000 / cell.value : 0 }))
    .sort((a, b) => b.speed - a.speed);
  const shapes = bars.flatMap(({ contender, cell, speed }, k) => {
    const y = top + (k + 1) * LINE_HEIGHT + 2;
    const x = left + LABEL_WIDTH;
    const width = speed > 0 ? Math.max(1, Math.round((BAR_WIDTH * speed) / bars[0].speed)) : 0;
    const side = `class="${isOurs(contender) ? 'ours' : 'rival'}"`;
    return [
      text(x - 8, y, nameOf(contender).replace(':', ', '), `${side} text-anchor="end"`),
      `<rect ${side} x="${x}" y="${y - 11}" width="${width}" height="13" rx="2"/>`,
      text(x + width + 6, y, valueText(cell, scenario.unit), side),
    ];
  });
  return [text(left, top, scenario.work, 'class="heading"'), ...shapes];
}

export function chart(results: Results): string {
  const all = results.suites.flatMap((suite) => suite.scenarios);
  const scenarios = CHARTED.flatMap(([name, work]) =>
    all.flatMap((each) => (each.name === name ? { ...each, work } : [])),
  );
  const title = 'Speed in a busy world: longer is faster';
  const shapes = [text(MARGIN, 36, title, 'class="title"')];
  shapes.push(text(MARGIN, 56, `${machineText(results)}. Each panel has its own scale, and each bar has its time.`));
  let top = 92;
  for (let k = 0; k < scenarios.length; k += 2) {
    const pair = scenarios.slice(k, k + 2);
    shapes.push(...pair.flatMap((scenario, column) => panel(scenario, MARGIN + column * (PANEL_WIDTH + GUTTER), top)));
    top += Math.max(...pair.map(panelHeight));
  }
  const height = top - 12;
  return `${[
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img">`,
    `<title>${title}</title>`,
    `<style>${STYLE}\n</style>`,
    `<rect class="card" x="0.5" y="0.5" width="${WIDTH - 1}" height="${height - 1}" rx="8"/>`,
    ...shapes,
    '</svg>',
  ].join('\n')}\n`;
}
