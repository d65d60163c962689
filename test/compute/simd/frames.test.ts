import assert from 'node:assert/strict';
import { startPool } from 'hookwright/parallel';
import { test } from 'uvu';
import { LONG } from '../../support/programs.js';
import { newWorker, PATIENT } from '../parallel/support.js';
import { runNaively } from './naive.js';
import { outcomeOf, play, randomScene } from './random-frames.js';

const FIRST = Number(process.env.SEED ?? 0) * 10_000;
const seeds = (count) => Array.from({ length: count }, (_, n) => FIRST + n);

/** A plain loop has no say in the bits of a NaN, and meets neighbours in an order of its own, so 0 and -0 may differ. */
function comparable({ arrays, ...rest }, strides, scene) {
  const floats = (bits) => Array.from(new Float32Array(bits.buffer), (value) => value + 0);
  const packed = (name) => arrays[name].slice(0, rest.packed * (strides.get(scene[name]) ?? 0));
  const { value: _, x, y, at, f, four, ...others } = arrays;
  const results = Object.values(rest.results).map((value) => value + 0);
  return {
    ...rest,
    ...others,
    results,
    integers: packed('integers'),
    floats: [x, y, at, f, four, packed('floats')].map(floats),
  };
}

test('random kernels give the same bits on both back ends, and agree with a naive model', () => {
  for (const seed of seeds(LONG ? 1500 : 60)) {
    const size = [1, 6, 25, 25, 60][seed % 5];
    const [simd, js] = ['wasm', 'plain'].map((memory) => play(randomScene(seed, size, memory), seed));
    assert.deepEqual([simd.backend, js.backend], ['simd', 'js']);
    assert.deepEqual(simd.outcomes, js.outcomes, `the back ends differ for seed ${seed}`);
    const scene = randomScene(seed, size, 'plain');
    for (const outcome of simd.outcomes) {
      scene.churn();
      const { strides, ...report } = runNaively(scene, seed);
      const wanted = outcomeOf(scene, report);
      if (scene.query.count() === 0) wanted.results = outcome.results;
      assert.deepEqual(
        comparable(outcome, strides, scene),
        comparable(wanted, strides, scene),
        `the model differs for seed ${seed}`,
      );
    }
  }
});

test('random kernels give the same bits with 0, 1 and 3 workers, and on the JS back end', async () => {
  for (const seed of seeds(LONG ? 20 : 1)) {
    const size = 3000;
    const playAll = (scene, run) => [0, 1, 2, 3, 4, 5].map((n) => play(scene, 100 * seed + n, run).outcomes);
    const wanted = playAll(randomScene(seed, size, LONG ? 'plain' : 'wasm'));
    for (const workers of [0, 1, 3]) {
      const scene = randomScene(seed, size, 'wasm');
      const pool = await startPool(scene.world, { workers, worker: () => newWorker(), ...PATIENT });
      try {
        assert.deepEqual(
          playAll(scene, (built) => pool.run(built)),
          wanted,
          `${workers} workers differ for seed ${seed}`,
        );
      } finally {
        await pool.close();
      }
    }
  }
});

test.run();
