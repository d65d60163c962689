import assert from 'node:assert/strict';
import { test } from 'uvu';
import { BYTES_PER_OPERATION_LIMIT } from '../../allocation/measure.js';
import { runNode } from '../../support/programs.js';

const results = JSON.parse(runNode('--disallow-code-generation-from-strings', 'test/compute/simd/runs.js'));

for (const backend of ['simd', 'js']) {
  test(`no garbage from the ${backend} back end, with parameters, flags, change marks and churn`, () => {
    const { bytes, flagged } = results[backend];
    assert.equal(flagged, 40);
    assert.ok(bytes < BYTES_PER_OPERATION_LIMIT, `${bytes} bytes per run`);
  });
}

test.run();
