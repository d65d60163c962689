import assert from 'node:assert/strict';
import { test } from 'uvu';
import { runNode } from '../support/programs.js';
import { BYTES_PER_OPERATION_LIMIT as LIMIT } from './measure.js';

const { bytes, totals } = JSON.parse(runNode('test/allocation/app.js'));

for (const [name, made] of Object.entries(bytes)) {
  test(`no garbage with states, inboxes, onChange and AnyOf: ${name}`, () => assert.ok(made < LIMIT, `${made} bytes`));
}

test('those frames did all of their work', () => {
  const { warnings, ...work } = totals;
  assert.ok(warnings === 1 && Object.values(work).every((count) => count > 100_000), JSON.stringify(totals));
});

test.run();
