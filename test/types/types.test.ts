import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'uvu';
import { ROOT, TSC } from '../support/programs.js';

test('the built declarations accept what they should, and refuse each line marked @ts-expect-error', () => {
  const { status, stdout } = spawnSync(process.execPath, [TSC, '-p', 'test/types'], { cwd: ROOT, encoding: 'utf8' });
  assert.deepEqual({ status, stdout }, { status: 0, stdout: '' });
});

test.run();
