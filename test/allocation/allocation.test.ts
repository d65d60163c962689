import assert from 'node:assert/strict';
import { test } from 'uvu';
import { runNode } from '../support/programs.js';
import { BYTES_PER_OPERATION_LIMIT as LIMIT } from './measure.js';

for (const [name, bytes] of Object.entries(JSON.parse(runNode('test/allocation/operations.js')))) {
  if (name.startsWith('control')) test(`garbage is caught: ${name}`, () => assert.ok(bytes > LIMIT, `${bytes} bytes`));
  else test(`no garbage: ${name}`, () => assert.ok(bytes < LIMIT, `${bytes} bytes per operation`));
}

test('10,000 frames of an app with links, events and churn run with no collection', () => {
  const result = JSON.parse(runNode('--expose-gc', 'test/allocation/frames.js'));
  const { frames, built, wrecked, despawns, hops, changes, collections, bytesPerHalfFrame } = result;
  assert.deepEqual([frames, built, despawns], [10_000, 10_000, 3 * wrecked]);
  assert.ok(wrecked > 9900 && hops > 10 * frames && changes > frames, JSON.stringify(result));
  assert.equal(collections, 0);
  assert.ok(bytesPerHalfFrame < LIMIT, `${bytesPerHalfFrame} bytes`);
});

test.run();
