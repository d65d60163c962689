import assert from 'node:assert/strict';
import { Worker } from 'node:worker_threads';
import { ChildOf, component, event, f32, ref, resource, str, World } from 'hookwright';
import { job, serve, sharedArray, startPool } from 'hookwright/parallel';
import { test } from 'uvu';
import { refused, throwing } from '../../support/worlds.js';
import { count, Label } from './jobs.js';
import { asWebWorker, ended, newWorker, PATIENT, rejected, scene } from './support.js';

const idle = () => () => {};
const Point = component('Point', { x: f32, y: f32 });
const probe = job('probe', { writes: { point: Point } }, idle);
const newWorld = () => new World({ capacity: 64 });
const alone = (world, ...jobs) => startPool(world, { jobs, workers: 0 });
const script = (source) => new Worker(source, { eval: true, execArgv: [] });

/** Starts a pool that must fail, and waits until none of its workers is left. */
async function failsToStart(make, options, code, ...patterns) {
  const made = [];
  const worker = () => made[made.push(make(made.length)) - 1];
  const error = await rejected(
    startPool(newWorld(), { jobs: [probe], worker, workers: 1, ...PATIENT, ...options }),
    code,
    ...patterns,
  );
  await Promise.all(made.filter((one) => one instanceof Worker).map(ended));
  return error;
}

test('a worker with its own definitions of the same names and schemas is accepted', async () => {
  const worker = () => newWorker('./odd-worker.js', { variant: 'same' });
  const pool = await startPool(newWorld(), { jobs: [probe], worker, workers: 1, ...PATIENT });
  assert.deepEqual([pool.workers, pool.fallback], [1, null]);
  await pool.close();
});

test('a job that differs in the worker is refused, with the difference', async () => {
  const differences = {
    type: /component Point is \{ x: f32, y: f32 \} on the main thread, but \{ x: f32, y: f64 \} in the worker/,
    order: /but \{ y: f32, x: f32 \}/,
    default: /but \{ x: f32 = 2, y: f32 \}/,
    access: /writes\.point is component Point on the main thread, but absent/,
    params: /params is .* but \{ dt: f32 \}/,
    extra: /component Other is absent on the main thread/,
    missing: /Job probe .* does not serve it/,
  };
  for (const [variant, pattern] of Object.entries(differences)) {
    await failsToStart(() => newWorker('./odd-worker.js', { variant }), {}, 'JOB_MISMATCH', pattern);
  }
});

test('a setup that throws in the worker fails the start, with its stack', async () => {
  const make = () => newWorker('./odd-worker.js', { variant: 'setup' });
  const { cause } = await failsToStart(make, {}, 'JOB_FAILED', /Job probe threw in its setup: TypeError: no table/);
  assert.match(cause.stack, /odd-worker\.js/);
});

test('a worker that fails to load is reported, and takes the others with it', async () => {
  const silent = () => script('setInterval(() => {}, 1000)');
  const missing = () => new Worker(new URL('./no-such-file.js', import.meta.url), { execArgv: [] });
  const denied = throwing(new Error('no threads'));
  const code = 'WORKER_START_FAILED';
  await failsToStart((k) => (k === 0 ? silent() : missing()), { workers: 2 }, code, /no-such-file/);
  await failsToStart((k) => (k === 0 ? silent() : denied()), { workers: 2 }, code, /no threads/);
  await failsToStart(() => script('syntax error'), {}, code, /SyntaxError/);
  await failsToStart(() => asWebWorker(script('throw new Error("bad import")')), {}, code, /bad import/);
  await failsToStart(() => script(''), {}, code, /exited with code 0.*`serve`/);
  await failsToStart(silent, { startTimeout: 50 }, code, /`startTimeout` of 50 ms/);
  await failsToStart(() => script('for (;;);'), { startTimeout: 50 }, code, /`startTimeout`/);
  const only = silent();
  await failsToStart(() => only, { workers: 2 }, code, /a new one each time/);
  await failsToStart(() => 'worker.js', {}, 'BAD_ARGUMENT', /a new Worker/);
});

test('without isolation, or with plain memory, no worker is made and the pool says why', async () => {
  const plain = await scene({ world: { memory: 'plain' } });
  globalThis.crossOriginIsolated = false;
  const open = await scene().finally(() => delete globalThis.crossOriginIsolated);
  assert.deepEqual([plain.pool.fallback.code, open.pool.fallback.code], ['PLAIN_MEMORY', 'NOT_ISOLATED']);
  assert.match(open.pool.fallback.message, /Cross-Origin-Opener-Policy: same-origin.*Cross-Origin-Embedder-Policy/);
  for (const { pool, threads, run, visits } of [plain, open]) {
    run(count);
    assert.deepEqual([pool.workers, threads, new Set(visits())], [0, [], new Set([1])]);
    await pool.close();
  }
});

test('a job is refused what cannot be shared or written', () => {
  const Name = component('Name', { text: str });
  refused(() => job('a', { reads: { name: Name } }, idle), 'NOT_SHAREABLE', /Job a cannot use Name\.text/);
  refused(() => job('a', { uses: [event('Hit', { by: ref() })] }, idle), 'NOT_SHAREABLE', /Hit\.by/);
  refused(() => job('a', { params: { text: str } }, idle), 'NOT_SHAREABLE', /params\.text/);
  for (const fixed of [Label, ChildOf]) refused(() => job('a', { writes: { fixed } }, idle), 'IMMUTABLE_COMPONENT');
  refused(() => job('a', { uses: [Point, component('Point')] }, idle), 'DUPLICATE_NAME', /component Point/);
  refused(() => serve([probe, job('probe', {}, idle)]), 'DUPLICATE_NAME', /job probe/);
});

test('bad arguments are named', async () => {
  const world = newWorld();
  const pool = await alone(world, probe);
  for (const [call, pattern] of [
    [() => job('', {}, idle), /name/],
    [() => job('a', { read: {} }, idle), /"read"/],
    [() => job('a', {}), /`setup`/],
    [() => job('a', { reads: [Point] }, idle), /`reads` must be an object/],
    [() => job('a', { reads: { point: Point({ x: 1 }) } }, idle), /reads\.point/],
    [() => job('a', { reads: { point: Point }, writes: { point: Point } }, idle), /A key of `writes`/],
    [() => job('a', { uses: Point }, idle), /`uses`/],
    [() => job('a', { uses: [1] }, idle), /`uses`/],
    [() => job('a', { params: { dt: 1 } }, idle), /params\.dt/],
    [() => job('a', { chunkSize: 0 }, idle), /`chunkSize`/],
    [() => sharedArray(f32, 4), /typed array class/],
    [() => sharedArray(Int32Array, -1), /length/],
    [() => serve(probe), /an array/],
    [() => pool.run('probe', world.query(Point)), /A job/],
    [() => pool.run(probe, newWorld().query(Point)), /this world's/],
  ]) {
    refused(call, 'BAD_ARGUMENT', pattern);
  }
  for (const [options, pattern] of [
    [undefined, /Options/],
    [{ workers: 0, jobs: null }, /jobs/],
    [{ jobs: [] }, /`worker`/],
    [{ jobs: [], workers: -1 }, /`workers`/],
    [{ jobs: [], workers: 0, timeout: 0 }, /`timeout`/],
    [{ jobs: [], workers: 0, startTimeout: Number.NaN }, /`startTimeout`/],
    [{ jobs: [], threads: 0 }, /"threads"/],
  ]) {
    await rejected(startPool(world, options), 'BAD_ARGUMENT', pattern);
  }
  await rejected(startPool({}, { jobs: [], workers: 0 }), 'BAD_ARGUMENT', /a World/);
  await rejected(serve([probe]), 'NOT_A_WORKER');
  refused(() => pool.run(count, world.query(Point)), 'UNKNOWN_JOB', /count/);
});

test('an array resource must be shared, and must stay', async () => {
  const Table = resource('Table');
  const reader = job('reader', { reads: { table: Table } }, idle);
  const world = newWorld();
  await rejected(alone(world, reader), 'MISSING_RESOURCE');
  world.insertResource(Table, [1]);
  await rejected(alone(world, reader), 'BAD_ARGUMENT', /Resource Table/);
  world.insertResource(Table, new Int32Array(1));
  await rejected(alone(world, reader), 'NOT_SHAREABLE', /Table.*`sharedArray`/);
  world.insertResource(Table, sharedArray(Int32Array, 1));
  const pool = await alone(world, reader);
  pool.run(reader, world.query());
  world.insertResource(Table, sharedArray(Int32Array, 1));
  refused(() => pool.run(reader, world.query()), 'RESOURCE_REPLACED', /Table/);
});

test('a setup must return a synchronous step, which must leave the pool alone', async () => {
  const world = newWorld();
  world.spawn(Point);
  const points = world.query(Point);
  await rejected(
    alone(
      world,
      job('a', {}, () => {}),
    ),
    'JOB_FAILED',
    /setup of a returns must be a function/,
  );
  const eager = job('eager', {}, (_, { commands }) => commands.spawn());
  assert.equal((await rejected(alone(world, eager), 'JOB_FAILED')).cause.code, 'OUTSIDE_STEP');

  const steps = [
    ['ASYNC_CALLBACK', async () => {}],
    ['POOL_BUSY', () => pool.run(probe, points)],
    ['POOL_BUSY', () => pool.close()],
    [
      undefined,
      () => {
        throw 'text';
      },
    ],
  ];
  const jobs = steps.map(([, step], k) => job(`step${k}`, {}, () => step));
  const pool = await alone(world, probe, ...jobs);
  jobs.forEach(
    (one, k) => void assert.equal(refused(() => pool.run(one, points), 'JOB_FAILED').cause.code, steps[k][0]),
  );
  pool.run(probe, points);
});

test('a run that cannot even record a failure closes the pool', async () => {
  const world = newWorld();
  world.spawn(Point);
  const unreadable = Object.defineProperty(new Error(), 'message', { get: throwing(new RangeError('no memory')) });
  const broken = job('broken', {}, () => throwing(unreadable));
  const pool = await alone(world, broken);
  assert.throws(() => pool.run(broken, world.query(Point)), /no memory/);
  refused(() => pool.run(broken, world.query(Point)), 'POOL_CLOSED');
});

test.run();
