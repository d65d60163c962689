// Hooks, a kernel, a pool and a save give one checksum everywhere.
import { simulate } from '../../browser/simulation/simulate.js';

export const run = (host) => simulate({ worker: () => host.worker('simulation'), workers: 2 });

export function verify({ result, host }, { assert, setting, inNode }) {
  const pool = setting.threads ? { threads: 3, fallback: null } : { threads: 1, fallback: 'NOT_ISOLATED' };
  assert.ok(result.hooks > 100_000 && result.savedBytes > 100_000, JSON.stringify(result));
  assert.deepEqual(result, inNode.result);
  assert.deepEqual(host, { memory: 'wasm', backend: 'simd', ...pool });
  return `checksum ${result.checksum}`;
}
