import assert from 'node:assert/strict';
import { test } from 'uvu';
import { BYTES_PER_OPERATION_LIMIT } from '../../allocation/measure.js';
import { runNode } from '../../support/programs.js';

const results = JSON.parse(runNode('--disallow-code-generation-from-strings', 'test/compute/simd/runs.js'));

for (const [name, { bytes, found }] of Object.entries(results)) {
  test(`no garbage from ${name}, with churn`, () => {
    assert.ok(found > 0);
    assert.ok(bytes < BYTES_PER_OPERATION_LIMIT, `${bytes} bytes per frame`);
  });
}

test.run();
