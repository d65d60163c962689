import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'uvu';
import { ROOT } from '../support/programs.js';
import { PAGES, read } from './pages.js';

const REFERENCES = { '.': 'reference', simd: 'kernels', parallel: 'parallel', snapshot: 'saving', debug: 'debugging' };
const missingFrom = (text, names) => names.filter((name) => !new RegExp(`\\b${name}\\b`).test(text));

for (const [folder, page] of Object.entries(REFERENCES)) {
  test(`docs/${page}.md names every export of its entry point`, () => {
    const lists = [...read('src', folder, 'index.ts').matchAll(/^export (?:type )?\{([^}]*)\}/gm)];
    const names = lists.flatMap(([, list]) => list.match(/\w+(?=\s*(,|$))/g));
    assert.ok(names.length > 0);
    assert.deepEqual(missingFrom(read('docs', `${page}.md`), names), []);
  });
}

test('every error and warning code is documented', () => {
  const sources = readdirSync(join(ROOT, 'src'), { recursive: true }).filter((file) => file.endsWith('.ts'));
  const codes = sources.flatMap((file) => read('src', file).match(/(?<=')[A-Z]{2,}(_[A-Z]+)+(?=')/g) ?? []);
  assert.ok(codes.includes('HOOK_TAKEN'));
  const references = Object.values(REFERENCES).map((page) => read('docs', `${page}.md`));
  assert.deepEqual(missingFrom(references.join('\n'), codes), []);
});

test('every link leads to a file, and to a heading in it', () => {
  const anchorsOf = (text) =>
    [...text.matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replace(/ /g, '-'),
    );
  const broken = PAGES.flatMap(({ path, text }) =>
    [...text.replace(/^```[\s\S]*?^```/gm, '').matchAll(/\]\((?!https:)([^)#\s]*)(?:#([^)]+))?\)/g)]
      .filter(([, target, anchor]) => {
        const file = target ? join(dirname(path), target) : path;
        return !existsSync(join(ROOT, file)) || (anchor && !anchorsOf(read(file)).includes(anchor));
      })
      .map(([link]) => `${path}: ${link}`),
  );
  assert.deepEqual(broken, []);
});

test('the README lists every page', () => {
  assert.deepEqual(
    PAGES.slice(1)
      .filter(({ path }) => !PAGES[0].text.includes(`(${path})`))
      .map(({ path }) => path),
    [],
  );
});

test.run();
