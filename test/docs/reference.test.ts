import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { test } from 'uvu';
import { ROOT } from '../support/programs.js';
import { layerOf, PAGES, read } from './pages.js';

const REFERENCE = read('docs', 'reference.md');
const missingFrom = (text, names) => [...new Set(names)].filter((name) => !new RegExp(`\\b${name}\\b`).test(text));

const { exports } = JSON.parse(read('package.json'));

/** Each entry point of package.json as its folder, which is '.' for the main one. */
const FOLDERS = Object.keys(exports)
  .filter((path) => !path.endsWith('.json'))
  .map((path) => path.replace('./', ''));

/** The text of the pages that the reference sends a reader to for an entry point. */
function pagesOf(folder) {
  if (folder === '.') return REFERENCE;
  const row = REFERENCE.match(new RegExp(`^\\| \`hookwright/${folder}\` \\|.*`, 'm'));
  assert.ok(row, `docs/reference.md has no row for hookwright/${folder}`);
  return [...row[0].matchAll(/\]\(([^)#]+)/g)].map(([, page]) => read('docs', page)).join('\n');
}

/** Strings in capitals that are no codes: a file's signature, and a Unicode form. */
const NOT_CODES = ['HKW', 'NFKC'];

/** The folders that several entry points use. */
const SHARED = ['internal', 'shared'];

const CODES = readdirSync(join(ROOT, 'src'), { recursive: true })
  .filter((file) => file.endsWith('.ts'))
  .flatMap((file) =>
    (read('src', file).match(/(?<=')[A-Z]{2,}(_[A-Z]+)*(?=')/g) ?? [])
      .filter((code) => !NOT_CODES.includes(code))
      .map((code) => ({ code, layer: layerOf(file) })),
  );
const codesIn = (isWanted) => CODES.filter(({ layer }) => isWanted(layer)).map(({ code }) => code);

for (const folder of FOLDERS) {
  const entry = posix.join('hookwright', folder);

  test(`the reference for ${entry} names every export`, () => {
    const index = read(exports[entry.replace('hookwright', '.')].types.replace(/dist\/types(.*)\.d\.ts/, 'src$1.ts'));
    const lists = [...index.matchAll(/^export (?:type )?\{([^}]*)\}/gm)];
    assert.equal(lists.length, index.match(/^export /gm).length);
    const names = lists.flatMap(([, list]) => list.match(/\w+(?=\s*(,|$))/g));
    assert.deepEqual(missingFrom(pagesOf(folder), names), []);
  });

  test(`the reference for ${entry} names every error and warning code`, () => {
    const isCore = (layer) => !SHARED.includes(layer) && !FOLDERS.includes(layer);
    const codes = codesIn(folder === '.' ? isCore : (layer) => layer === folder);
    assert.deepEqual(missingFrom(REFERENCE + pagesOf(folder), codes), []);
  });
}

test('the codes that entry points share are named too', () => {
  const codes = codesIn((layer) => SHARED.includes(layer));
  assert.ok(codes.includes('AUDIT_FAILED'));
  assert.deepEqual(missingFrom(FOLDERS.map(pagesOf).join('\n'), codes), []);
});

test('the manual names no code that src lacks', () => {
  const known = [...codesIn(() => true), 'NO_ENTITY'];
  const named = PAGES.flatMap(({ text }) => text.match(/(?<=`)[A-Z]{2,}(_[A-Z]+)+(?=`)/g) ?? []);
  assert.deepEqual(missingFrom(known.join(' '), named), []);
});

test('every link leads to a file, and to a heading in it', () => {
  const anchorsOf = (text) =>
    [...text.matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replace(/ /g, '-'),
    );
  const broken = [...PAGES, { path: 'CHANGELOG.md', text: read('CHANGELOG.md') }].flatMap(({ path, text }) =>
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
