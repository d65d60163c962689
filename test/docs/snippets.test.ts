// Every ```ts block of the docs is type-checked against the built package, and run unless it is marked `no-run`.
// Blocks of one page that open with `// file: name.ts` can import each other, and of those only main.ts is run.
// A comment after a `console.log` is what that line must print.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { test } from 'uvu';
import { ROOT, runNode, TSC } from '../support/programs.js';
import { PAGES } from './pages.js';

const FOLDER = join(ROOT, '.build/docs');

const snippets = PAGES.flatMap(({ path, text }) =>
  [...text.matchAll(/^```ts( no-run)?\n([\s\S]*?)^```/gm)].map(([, noRun, code], index) => {
    const name = code.match(/^\/\/ file: (\S+)/)?.[1];
    const file = join(FOLDER, basename(path, '.md'), name ?? `block-${index + 1}.ts`);
    return { title: `${path}, ${basename(file)}`, file, code, runs: !noRun && (name ?? 'main.ts') === 'main.ts' };
  }),
);

test('the snippets type-check', () => {
  assert.ok(snippets.length > 20);
  rmSync(FOLDER, { recursive: true, force: true });
  for (const { file, code } of snippets) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, code);
  }
  const compilerOptions = { strict: true, target: 'es2022', module: 'nodenext', types: ['node'], skipLibCheck: true };
  writeFileSync(join(FOLDER, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
  const { status, stdout } = spawnSync(process.execPath, [TSC, '-p', FOLDER], { encoding: 'utf8' });
  assert.equal(status, 0, stdout);
});

for (const { title, file, code } of snippets.filter(({ runs }) => runs)) {
  test(`${title} runs and prints what it says`, () => {
    const printed = runNode(file.replace(/\.ts$/, '.js')).split('\n');
    let from = 0;
    for (const [, line] of code.matchAll(/console\.log\(.*; \/\/ (.*)$/gm)) {
      from = printed.indexOf(line, from) + 1;
      assert.ok(from > 0, `expected "${line}" in:\n${printed.join('\n')}`);
    }
  });
}

test.run();
