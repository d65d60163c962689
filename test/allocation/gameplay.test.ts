import assert from 'node:assert/strict';
import { test } from 'uvu';
import { runNode } from '../support/programs.js';
import { BYTES_PER_OPERATION_LIMIT as LIMIT } from './measure.js';

for (const [name, { bytes, work }] of Object.entries(JSON.parse(runNode('test/allocation/gameplay.js')))) {
  test(`no garbage: ${name}`, () => assert.ok(bytes < LIMIT && work >= 60_000, `${bytes} bytes, ${work} calls`));
}

test.run();
