import assert from 'node:assert/strict';
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { EcsError, World } from 'hookwright';
import { startPool } from 'hookwright/parallel';
import { Counter, Gate, JOBS } from './jobs.js';

/** On a busy machine, a thread can wait long for its turn. */
export const PATIENT = { startTimeout: 120_000, timeout: 60_000 };

/** It runs the built package, and so starts ten times sooner than one that loads the source. */
export function newWorker(file = './worker.js', workerData = {}) {
  return new Worker(new URL(file, import.meta.url), { workerData, execArgv: [] });
}

/** A real worker behind a browser's interface. As in Chromium, `terminate` does not stop it at once. */
export function asWebWorker(worker) {
  const target = new EventTarget();
  worker.on('message', (data) => target.dispatchEvent(Object.assign(new Event('message'), { data })));
  worker.on('error', ({ message }) => target.dispatchEvent(Object.assign(new Event('error'), { message })));
  return Object.assign(target, {
    postMessage: (message) => worker.postMessage(message),
    terminate: () => void worker.unref(),
  });
}

/** A world of `size` counters, numbered by slot, and a pool of every test job. */
export async function scene({ size = 200, world: options = {}, file, wrap = (worker) => worker, ...more } = {}) {
  const world = new World({ capacity: 4096, ...options });
  for (let n = 0; n < size; n++) world.spawn(Counter({ n }));
  const threads = [];
  const worker = () => {
    threads.push(newWorker(file));
    return wrap(threads.at(-1));
  };
  const pool = await startPool(world, { jobs: JOBS, worker, workers: 1, ...PATIENT, ...more });
  // A test that fails before `close` must not keep its process running.
  for (const thread of threads) thread.unref();
  const counters = world.query(Counter);
  return {
    world,
    pool,
    threads,
    counters,
    visits: () => [...world.columns(Counter).visits.subarray(0, size)],
    /** Runs a job, making sure that a worker takes part if one can. */
    run(job, query = counters) {
      world.resource(Gate)[0] = pool.workers === 0 || query.count() <= 10 ? 1 : 0;
      pool.run(job, query);
    },
  };
}

export async function rejected(promise, code, ...patterns) {
  const error = await promise.then(
    () => assert.fail(`expected ${code}`),
    (thrown) => thrown,
  );
  assert.ok(error instanceof EcsError, error?.stack);
  assert.equal(error.code, code, error.message);
  for (const pattern of patterns) assert.match(error.message, pattern);
  return error;
}

export async function ended(worker) {
  while (worker.threadId !== -1) await once(worker, 'exit').catch(() => {});
}
