import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { Changed, NO_ENTITY } from 'hookwright';
import { audit } from 'hookwright/debug';
import { startPool } from 'hookwright/parallel';
import { test } from 'uvu';
import { Control, type Start, Status } from '../../../src/compute/parallel/protocol.js';
import { refused } from '../../support/worlds.js';
import { Counter, count, Egg, EXIT, fail, Gate, HANG, NAP } from './jobs.js';
import { asWebWorker, ended, newWorker, PATIENT, scene } from './support.js';

const TIMEOUT = 100;

/** Loses the worker in a job, and checks the state that the docs promise. Returns the chunk's first slot. */
function lose({ world, run, visits, counters }, how, code) {
  const changed = world.query(Changed(Counter));
  changed.matches();
  world.commands.spawn(Egg({ n: 7 }));
  fail.params.how = how;
  const error = refused(() => run(fail), code, /in job fail, with slots \d+ to \d+ unfinished/, /close\(\)/);
  const [first, last] = /slots (\d+) to (\d+)/.exec(error.message).slice(1).map(Number);
  assert.equal(last, first + 9);
  assert.deepEqual(
    visits(),
    visits().map((_, slot) => +(slot < first + 3 || slot > last)),
  );
  assert.equal(changed.count(), 200);
  world.flush();
  assert.equal(world.get(world.query(Egg).single(), Egg).n, 7, 'only the command from before the run is applied');
  for (const entity of counters) assert.equal(world.get(entity, Counter).egg, NO_ENTITY);
  assert.equal(
    refused(() => run(count), code),
    error,
  );
  audit(world);
  return first;
}

test('a worker that exits in a job is noticed with no timeout, and a new pool takes over', async () => {
  const lost = await scene({ timeout: 2 ** 31 - 1 });
  const first = lose(lost, EXIT, 'WORKER_DIED');
  await lost.pool.close();
  const pool = await startPool(lost.world, { jobs: [count], worker: () => newWorker(), workers: 1, ...PATIENT });
  lost.world.resource(Gate)[0] = 0;
  pool.run(count, lost.counters);
  assert.deepEqual(lost.visits().slice(first + 2, first + 4), [2, 1]);
  await pool.close();
});

test('a worker that hangs times out, and is ended', async () => {
  const lost = await scene({ timeout: TIMEOUT });
  lose(lost, HANG, 'WORKER_TIMEOUT');
  await ended(lost.threads[0]);
});

test('a worker that wakes after its timeout writes only its own chunk, and close waits for that', async () => {
  const lost = await scene({ timeout: TIMEOUT, wrap: asWebWorker });
  const { world, pool, visits } = lost;
  lose(lost, NAP, 'WORKER_TIMEOUT');
  let closed = false;
  const closing = pool.close().then(() => {
    closed = true;
  });
  await sleep(60);
  assert.equal(closed, false);
  Atomics.store(world.resource(Gate), 1, 1);
  Atomics.notify(world.resource(Gate), 1);
  await closing;
  assert.deepEqual(new Set(visits()), new Set([1]));
  world.flush();
  assert.equal(world.query(Egg).count(), 1);
  audit(world);
});

test('an idle worker that is killed fails the next run before it touches anything', async () => {
  const { threads, run, visits } = await scene({ workers: 2 });
  await threads[0].terminate();
  refused(() => run(count), 'WORKER_DIED', /between runs: it exited/);
  assert.deepEqual(new Set(visits()), new Set([0]));
  await ended(threads[1]);
});

/** A scene in which the pool checks on its idle workers only when `pass` says that so many timeouts have gone by. */
async function sceneWithClock(options) {
  const { setInterval } = globalThis;
  let pass: (timeouts: number) => void;
  globalThis.setInterval = (check, period) => {
    pass = (timeouts) => {
      for (let at = period; at <= timeouts * PATIENT.timeout; at += period) check();
    };
    return 0;
  };
  const made = await scene(options).finally(() => Object.assign(globalThis, { setInterval }));
  return { ...made, pass };
}

test('an idle worker that goes with no event is covered for, and then reported', async () => {
  const { world, pool, threads, counters, visits, pass } = await sceneWithClock({ wrap: asWebWorker });
  await threads[0].terminate();
  world.resource(Gate)[0] = 1;
  pool.run(count, counters);
  pass(1);
  pool.run(count, counters);
  pass(0.5);
  refused(() => pool.run(count, counters), 'WORKER_TIMEOUT', /60000 ms between runs/);
  assert.deepEqual(new Set(visits()), new Set([2]));
});

test('a worker with nothing to do is not taken for dead', async () => {
  let start: Start;
  const wrap = (worker) => {
    const post = worker.postMessage.bind(worker);
    const postMessage = (message) => {
      start = message;
      post(message);
    };
    return Object.assign(worker, { postMessage });
  };
  const { pool, run, visits, pass } = await sceneWithClock({ wrap });
  run(count);
  while (Atomics.load(start.status, Status.Seen) !== start.control[Control.Signal]) await sleep(1);
  pass(10);
  run(count);
  assert.deepEqual(new Set(visits()), new Set([2]));
  await pool.close();
});

test.run();
