import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'uvu';

const MOST_BYTES = 23_000;

/** Prints an expression of the built benchmark's `size` module, which bundles the built package. */
function measured(expression: string): string {
  const program = `import * as size from './.build/bench/harness/size.js'; console.log(${expression});`;
  const { status, stdout, stderr } = spawnSync(process.execPath, ['--input-type=module', '--eval', program], {
    encoding: 'utf8',
  });
  assert.equal(status, 0, stderr);
  return stdout.trim();
}

test('the minimal program holds no declaration of a feature that it does not import', () => {
  assert.equal(measured('size.strayNames().join()'), '');
});

test(`the minimal program is at most ${MOST_BYTES} bytes, minified and gzipped`, () => {
  const bytes = Number(measured("(await size.bundleMinimalProgram('hookwright')).value"));
  assert.ok(bytes > 0 && bytes <= MOST_BYTES, `It is ${bytes} bytes.`);
});

test.run();
