// Every snippet of the docs is type-checked, and run unless it is marked `no-run`. A comment after a `console.log` is what
// that line must print. The game of getting-started.md needs a page, so it has a test of its own.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'uvu';
import { ROOT } from '../support/programs.js';
import { PAGES } from './pages.js';
import { compile, programsOf } from './snippets.js';

const programs = PAGES.filter(({ path }) => path !== 'docs/getting-started.md').flatMap(programsOf);
const runnable = programs.filter(({ runs }) => runs);
let results = {};

test('the snippets type-check', () => {
  assert.ok(programs.length > 50);
  const { status, stdout } = compile(programs, 'docs');
  assert.equal(status, 0, stdout);
});

test('no snippet leaves a timer or a worker running', () => {
  const args = ['test/docs/run-snippets.js', ...runnable.map(({ output }) => output)];
  results = JSON.parse(execFileSync(process.execPath, args, { cwd: ROOT, encoding: 'utf8', timeout: 120_000 }));
  assert.equal(Object.keys(results).length, runnable.length);
});

for (const program of runnable) {
  test(`${program.title} runs and prints what it says`, () => {
    const { printed, error } = results[program.output];
    assert.equal(error, undefined, error);
    let from = 0;
    for (const [, line] of program.code.matchAll(/console\.log\(.*; \/\/ (.*)$/gm)) {
      from = printed.indexOf(line, from) + 1;
      assert.ok(from > 0, `expected "${line}" in:\n${printed.join('\n')}`);
    }
  });
}

test.run();
