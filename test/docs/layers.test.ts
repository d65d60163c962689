import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join, posix, sep } from 'node:path';
import { test } from 'uvu';
import { ROOT } from '../support/programs.js';
import { layerOf, read } from './pages.js';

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
  [...read('src', file).matchAll(/(?:from |import\(?\s*)'(\.[^']*)'/g)].map(([, path]) => ({
    from: file,
    to: posix.join(posix.dirname(file), path),
  }));
const CROSSING = FILES.flatMap(importsOf).filter(({ from, to }) => layerOf(from) !== layerOf(to));

test('the table of layers names everything in src, and nothing else', () => {
  assert.deepEqual(new Set(FILES.map(layerOf)), new Set(ROWS.flat()));
});

test('every import, of values or of types, points down the layers', () => {
  assert.ok(CROSSING.length > 0);
  assert.deepEqual(
    CROSSING.filter(({ from, to }) => rowOf(to) <= rowOf(from)),
    [],
  );
});

test('the main entry point imports nothing from an optional one', () => {
  assert.deepEqual(
    importsOf('index.ts').filter(({ to }) => rowOf(to) === 0),
    [],
  );
});

test('an optional entry point reaches the core only through internal/', () => {
  const allowed = ['shared', 'common', 'internal', 'plain', 'schema', 'errors', 'api'];
  assert.deepEqual(
    CROSSING.filter(({ from, to }) => rowOf(from) === 0 && !allowed.includes(layerOf(to))),
    [],
  );
});

test("no optional entry point touches the core's flags or counters", () => {
  const touches =
    /~state|\b(stateOf|WorldState|setFlag|demanding)\b|\.(cascade|operation|faults)\b|store\.flags|(?<!this)\.(inCallback|spare|reserved|topWord|cursor|revision) *(=[^=]|[-+|&]=|\+\+|--)/i;
  assert.deepEqual(
    FILES.filter((file) => rowOf(file) === 0 && touches.test(read('src', file))),
    [],
  );
});

test('rollback has no file outside its folder, and only the allocator reads its free slots', () => {
  const isRollback = (file) => layerOf(file) === 'rollback';
  assert.deepEqual(
    FILES.filter((file) => /rollback/.test(file) && !isRollback(file)),
    [],
  );
  assert.deepEqual(
    FILES.filter((file) => isRollback(file) && /\b(freeSummary|resting|topWord)\b/.test(read('src', file))),
    [],
  );
});

test('few files know the kinds of field: the others ask the field type', () => {
  const naming = FILES.filter((file) => /\bKind\b/.test(read('src', file)));
  assert.ok(naming.length <= 15, naming.join(' '));
});

test('api/ has only types', () => {
  const values = /^(export )?(const|let|function|class|enum) /m;
  assert.deepEqual(
    FILES.filter((file) => layerOf(file) === 'api' && values.test(read('src', file))),
    [],
  );
});

test.run();
