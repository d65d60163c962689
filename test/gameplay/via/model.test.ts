import assert from 'node:assert/strict';
import { audit } from 'hookwright/debug';
import { test } from 'uvu';
import { play } from './model.js';

const FIRST = Number(process.env.SEED ?? 1);

for (let seed = FIRST; seed < FIRST + (process.env.LONG ? 100 : 4); seed++) {
  test(`Via agrees with a naive model through loads, restores and packets: seed ${seed}`, () => {
    const atRest = seed % 4 === 0 ? audit : undefined;
    const { mismatches, matches, carries } = play(seed, { steps: 150, atRest });
    assert.deepEqual(mismatches.slice(0, 3), []);
    assert.ok(matches > 500 && carries > 15, `${matches} matches, ${carries} carries`);
  });
}

test.run();
