import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join, posix, sep } from 'node:path';
import { test } from 'uvu';
import { ROOT } from '../support/programs.js';
import { read } from './pages.js';

const layerOf = (file) => file.split(/[/.]/)[0];

/** The rows of the table of layers, from the top, each as the names in its first cell. */
const ROWS = read('docs', 'architecture.md')
  .match(/^## Layers$[\s\S]*?^## /m)[0]
  .match(/^\|[^|]*/gm)
  .slice(2)
  .map((cell) => cell.match(/\w+(?=\/|\.ts)/g));
const rowOf = (file) => ROWS.findIndex((names) => names.includes(layerOf(file)));

const FILES = readdirSync(join(ROOT, 'src'), { recursive: true })
  .filter((file) => file.endsWith('.ts') && file !== 'index.ts')
  .map((file) => file.replaceAll(sep, '/'));

const importsOf = (file) =>
  [...read('src', file).matchAll(/^(?:import|export) (type )?[^;']*'(\.[^']*)';/gm)].map(([, type, path]) => ({
    from: file,
    to: posix.join(posix.dirname(file), path),
    typeOnly: type !== undefined,
  }));

test('the table of layers names everything in src, and nothing else', () => {
  assert.deepEqual(new Set(FILES.map(layerOf)), new Set(ROWS.flat()));
});

test('imports of values point down the layers', () => {
  const crossing = FILES.flatMap(importsOf).filter(({ from, to }) => layerOf(from) !== layerOf(to));
  assert.ok(crossing.length > 0);
  assert.deepEqual(
    crossing.filter(({ from, to, typeOnly }) => !typeOnly && rowOf(to) <= rowOf(from)),
    [],
  );
});

test('the core imports nothing from an optional entry point', () => {
  const core = ['index.ts', ...FILES.filter((file) => rowOf(file) > 0)];
  assert.deepEqual(
    core.flatMap(importsOf).filter(({ to }) => rowOf(to) === 0),
    [],
  );
});

test.run();
