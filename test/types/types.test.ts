import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'uvu';
import { ROOT, TSC } from '../support/programs.js';

// In a project of their own: within this one, a declaration could name any of our types by a relative path.
test('the built declarations accept what they should, and refuse each line marked @ts-expect-error', () => {
  const folder = join(ROOT, '.build/type-checks');
  rmSync(folder, { recursive: true, force: true });
  cpSync(join(ROOT, 'test/types'), folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  for (const path of ['package.json', 'dist/types']) {
    cpSync(join(ROOT, path), join(folder, 'node_modules/hookwright', path), { recursive: true });
  }
  const { status, stdout } = spawnSync(process.execPath, [TSC, '-p', '.'], { cwd: folder, encoding: 'utf8' });
  assert.deepEqual({ status, stdout }, { status: 0, stdout: '' });
});

test.run();
