import assert from 'node:assert/strict';
import { test } from 'uvu';
import { LONG } from '../../support/programs.js';
import { play } from './pairs.js';

test('searches agree with a test of every entity, and have one order in WebAssembly and in JavaScript', () => {
  const first = Number(process.env.SEED ?? 0) * 10_000;
  let hits = 0;
  for (let seed = first; seed < first + (LONG ? 2000 : 70); seed++) {
    const [wasm, plain] = ['wasm', 'plain'].map((memory) => play(seed, memory));
    assert.deepEqual([...wasm.mismatches, ...plain.mismatches], []);
    assert.deepEqual(wasm.found, plain.found, `the orders differ for seed ${seed}`);
    hits += wasm.found.flat().filter(Boolean).length;
  }
  assert.ok(hits > 10_000, `${hits} hits`);
});

test.run();
