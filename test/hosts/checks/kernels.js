// Random kernels on both back ends and on threads, random searches of grids, and maths give one checksum everywhere.
import { atan2, cos, exp, log, sin } from 'hookwright/math';
import { startPool } from 'hookwright/parallel';
import { play, randomScene } from '../../compute/simd/random-frames.js';
import { play as search } from '../../compute/spatial/pairs.js';

const times = (count, make) => Array.from({ length: count }, (_, k) => make(k));

function checksumOf(value, sum = 0) {
  if (typeof value === 'object') return Object.values(value).reduce((all, part) => checksumOf(part, all), sum);
  const number = Number.isInteger(value) ? value : checksumOf([...`${value}`].map((letter) => letter.charCodeAt(0)));
  return (Math.imul(sum, 31) + (number | 0)) >>> 0;
}

export async function run(host) {
  const outcome = { backends: [], kernels: [], threads: [], pooled: [], grids: [], mismatches: [] };
  for (const memory of [undefined, 'plain']) {
    const scenes = times(6, (seed) => randomScene(seed, 40, memory));
    const plays = times(30, (seed) => play(scenes[seed % 6], seed));
    outcome.backends.push([...new Set(plays.map(({ backend }) => backend))].join());
    outcome.kernels.push(checksumOf(plays.map(({ outcomes }) => outcomes)));
    const searches = times(14, (seed) => search(seed, memory, 20));
    outcome.grids.push(checksumOf(searches.map(({ found }) => found)));
    outcome.mismatches.push(...searches.flatMap(({ mismatches }) => mismatches));
  }
  for (const workers of [0, 1, 3]) {
    const scene = randomScene(1, 2000);
    const pool = await startPool(scene.world, { workers, worker: () => host.worker('kernels') });
    outcome.threads.push(pool.workers);
    outcome.pooled.push(checksumOf(times(4, (seed) => play(scene, seed, (built) => pool.run(built)).outcomes)));
    await pool.close();
  }
  const operands = new Float32Array(Int32Array.from({ length: 2000 }, (_, k) => Math.imul(k, 0x9e37_79b9)).buffer);
  const results = [sin, cos, exp, log, atan2].map((take) =>
    times(2000, (k) => [take(operands[k], k - 1000), take(k / 7 - 100, operands[k])]),
  );
  return { ...outcome, maths: checksumOf(results) };
}

export function verify({ backends, threads, mismatches, ...sums }, { assert, setting, inNode }) {
  assert.deepEqual(mismatches, []);
  assert.deepEqual(backends, ['simd', 'js']);
  assert.deepEqual(threads, setting.threads ? [0, 1, 3] : [0, 0, 0]);
  for (const name of ['kernels', 'pooled', 'grids']) {
    for (const sum of sums[name]) assert.equal(sum, inNode[name][0], name);
  }
  assert.equal(sums.maths, inNode.maths);
  return `checksum ${checksumOf(sums)}`;
}
