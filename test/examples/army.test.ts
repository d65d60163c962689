import assert from 'node:assert/strict';
import { test } from 'uvu';
import { runModule, runNode } from '../support/programs.js';

const built = (path) => new URL(`../../.build/${path}`, import.meta.url).href;

// Each mode's state after each system of the first frame, and after 20 seconds of battle.
const { loops, kernels, threads } = runModule(`
  import { army } from '${built('bench/army/hookwright.js')}';
  const result = {};
  for (const mode of ['loops', 'kernels', 'threads']) {
    const worker = mode === 'threads' ? '${built('examples/army/src/battle/worker.js')}' : undefined;
    const { trace, step, checksum } = await army(300, mode, worker);
    const first = Array.from({ length: 8 }, trace);
    for (let frame = 0; frame < 1200; frame++) step();
    result[mode] = { first, last: trace(), fired: checksum() };
  }
  process.stdout.write(JSON.stringify(result), () => process.exit());`);

test('each system does the same as plain loops and as kernels, and changes something', () => {
  for (const [system, expected] of kernels.first.entries()) {
    assert.equal(loops.first[system].length, expected.length);
    for (const [k, number] of expected.entries())
      assert.ok(Math.abs(number - loops.first[system][k]) < 1e-3, `system ${system}, number ${k}`);
    assert.notDeepEqual(expected, kernels.first[system - 1]);
  }
  assert.ok(kernels.fired > 1000 && Math.abs(loops.fired / kernels.fired - 1) < 0.05, `${loops.fired} shots`);
});

test('threads change no number', () => assert.deepEqual(threads, kernels));

for (const mode of ['loops', 'kernels', 'threads']) {
  test(`a warm frame makes no garbage, with shots and reinforcements: ${mode}`, () => {
    const { bytes, fired, spawned } = JSON.parse(runNode('test/allocation/army.js', mode));
    assert.ok(bytes <= 0 && fired > 0 && spawned > 0, JSON.stringify({ bytes, fired, spawned }));
  });
}

test.run();
