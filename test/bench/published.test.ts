import assert from 'node:assert/strict';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { test } from 'uvu';
import { rowNamesOf } from '../../bench/harness/select.js';
import { pages, record } from '../../bench/report/published.js';
import { CHARTED, FEATURES, HEADLINES } from '../../bench/report/rows.js';
import { SUITES } from '../../bench/suites/index.js';
import { PAGES, read } from '../docs/pages.js';

test('the tables and the chart are what the published runs give, with no row added by hand', () => {
  for (const [path, text] of Object.entries(pages())) assert.ok(read(path) === text, `${path}: npm run bench:tables`);
});

test('the manual shows only rows that exist, and at most 20 in its main table', () => {
  const rows = SUITES.flatMap(({ scenarios }) => scenarios.flatMap(rowNamesOf));
  for (const [row] of [HEADLINES, CHARTED, ...Object.values(FEATURES)].flat()) assert.ok(rows.includes(row), row);
  assert.ok(HEADLINES.length <= 20);
});

test('every row of every table has as many cells as its heading', () => {
  const cellsIn = (line) => line.replace(/\\\|/g, '').split('|').length;
  for (const { path, text } of [...PAGES, { path: 'bench/results.md', text: read('bench/results.md') }]) {
    for (const table of text.replace(/```.*?```/gs, '').match(/(^\|.*\n)+/gm) ?? []) {
      const [heading, rule = '', ...lines] = table.trimEnd().split('\n');
      assert.match(rule, /^\|[-:| ]+$/, `${path}: ${heading}`);
      for (const line of lines) assert.equal(cellsIn(line), cellsIn(heading), `${path}: ${line}`);
    }
  }
});

test('a run replaces its own scenarios and keeps the others, unless it is from another machine', () => {
  const folder = mkdtempSync(join(tmpdir(), 'published-'));
  const recorded = (cpu, name, value) => {
    const scenarios = [{ name, cells: { hookwright: { value, checksum: 7 } } }];
    record({ node: '20.1.0', cpu, versions: {}, suites: [{ scenarios }] }, pathToFileURL(`${folder}/`));
    const [, ...lines] = readFileSync(join(folder, 'bench/results/node-20.jsonl'), 'utf8').trim().split('\n');
    return lines.map((line) => JSON.parse(line)).map(({ name, cells }) => `${name} ${cells.hookwright.value}`);
  };
  const files = [recorded('A', 'get', 1), recorded('A', 'has', 2), recorded('A', 'get', 3), recorded('B', 'has', 4)];
  rmSync(folder, { recursive: true });
  assert.deepEqual(files, [['get 1'], ['get 1', 'has 2'], ['get 3', 'has 2'], ['has 4']]);
});

test.run();
