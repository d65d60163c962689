import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import * as bitecs from 'bitecs';
import { test } from 'uvu';
import { runWithBitecs } from '../../examples/from-bitecs/with-bitecs.js';
import { runWithHookwright } from '../../examples/from-bitecs/with-hookwright.js';

test('the fountain gives one checksum in both libraries, and another for another seed', () => {
  const checksums = [1, 2, 3].map((seed) => {
    const ours = runWithHookwright(seed, 240);
    assert.deepEqual(ours, runWithBitecs(seed, 240));
    assert.ok(ours.landed > 0 && ours.drops > ours.landed && ours.drops < 6000, 'drops fly, land and dry up');
    return ours.checksum;
  });
  assert.equal(new Set(checksums).size, 3);
});

test('the guide maps every export of bitECS', () => {
  const guide = readFileSync('docs/from-bitecs.md', 'utf8');
  const firstCells = guide.match(/^\|[^|]+/gm)?.join() ?? '';
  const missing = Object.keys(bitecs).filter(
    (name) => name !== '$internal' && !new RegExp(`\\b${name}\\b`).test(firstCells),
  );
  assert.deepEqual(missing, []);
});

test.run();
