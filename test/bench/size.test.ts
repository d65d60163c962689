import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'uvu';

test('the minimal program holds no declaration of a feature that it does not import', () => {
  const program = "import { strayNames } from './.build/bench/harness/size.js'; console.log(strayNames().join());";
  const { status, stdout, stderr } = spawnSync(process.execPath, ['--input-type=module', '--eval', program], {
    encoding: 'utf8',
  });
  assert.equal(status, 0, stderr);
  assert.equal(stdout.trim(), '');
});

test.run();
