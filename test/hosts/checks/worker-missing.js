// A worker whose script is not there fails the start at once, and the program goes on.
import { World } from 'hookwright';
import { startPool } from 'hookwright/parallel';
import { hang } from '../jobs.js';

export async function run(host) {
  const options = { jobs: [hang], worker: () => host.worker('absent'), workers: 2, startTimeout: 120_000 };
  const { code, message } = await startPool(new World({ capacity: 64 }), options).then(
    (pool) => pool.fallback,
    (error) => error,
  );
  // Time for the second worker's failure to end the process, if it is going to.
  await new Promise((resolve) => setTimeout(resolve, 200));
  return { code, message, isolated: globalThis.crossOriginIsolated };
}

export function verify({ code, message, isolated }, { assert, setting }) {
  assert.equal(code, setting.threads ? 'WORKER_START_FAILED' : 'NOT_ISOLATED');
  if (setting.threads) assert.doesNotMatch(message, /startTimeout/);
  else assert.match(message, isolated ? /has no SharedArrayBuffer/ : /is not cross-origin isolated/);
}
