import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as parallel from 'hookwright/parallel';
import { test } from 'uvu';
import { BYTES_PER_OPERATION_LIMIT as LIMIT } from '../../allocation/measure.js';
import { ROOT, runNode } from '../../support/programs.js';

test('the entry exports these names, and has no static import that a browser lacks', () => {
  assert.deepEqual(Object.keys(parallel), ['job', 'serve', 'sharedArray', 'startPool']);
  const imports = readFileSync(join(ROOT, 'dist/parallel.js'), 'utf8').match(/^import .*/gm);
  for (const line of imports) assert.match(line, /'\.\/[\w-]+\.js';$/);
});

test('a warm run allocates nothing, commands included, and Node exits after close', () => {
  const { shared, alone, control, kernelBytes } = JSON.parse(runNode('test/compute/parallel/garbage.js'));
  for (const { bytes, flashesPerRun } of [shared, alone]) {
    assert.ok(bytes < LIMIT, `${bytes} bytes per run`);
    assert.equal(flashesPerRun, 4);
  }
  assert.ok(kernelBytes < LIMIT, `${kernelBytes} bytes per run of a kernel`);
  assert.ok(control.bytes > LIMIT, `garbage is caught: ${control.bytes} bytes`);
});

test.run();
