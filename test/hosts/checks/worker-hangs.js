// A worker that hangs is reported as such, and writes nothing once `close` has resolved. Deno alone cannot stop one.
import { World } from 'hookwright';
import { startPool } from 'hookwright/parallel';
import { hang, Item, Pulse, thread } from '../jobs.js';

export async function run(host) {
  const world = new World({ capacity: 64 });
  world.spawnBatch(2, Item);
  thread.isMain = true;
  const worker = () => host.worker('hang');
  const pool = await startPool(world, { jobs: [hang], worker, workers: 1, timeout: 200, startTimeout: 120_000 });
  if (pool.fallback) return { code: pool.fallback.code };
  let code = null;
  try {
    pool.run(hang, world.query(Item));
  } catch (error) {
    code = error.code;
  }
  await pool.close();
  const pulse = world.resource(Pulse);
  const atClose = Atomics.load(pulse, 0);
  await new Promise((resolve) => setTimeout(resolve, 200));
  const stillWrites = Atomics.load(pulse, 0) !== atClose;
  Atomics.store(pulse, 1, 1);
  return { code, stillWrites };
}

export function verify(outcome, { assert, setting }) {
  assert.deepEqual(
    outcome,
    setting.threads ? { code: 'WORKER_TIMEOUT', stillWrites: setting.name === 'deno' } : { code: 'NOT_ISOLATED' },
  );
}
