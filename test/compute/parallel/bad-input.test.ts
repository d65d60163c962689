// Every argument of every call, given each kind of wrong value in turn.
import assert from 'node:assert/strict';
import { inspect } from 'node:util';
import { component, EcsError, event, f32, World } from 'hookwright';
import { audit } from 'hookwright/debug';
import { job, serve, sharedArray, startPool } from 'hookwright/parallel';
import { test } from 'uvu';
import { refused, throwing } from '../../support/worlds.js';
import { newWorker, PATIENT, rejected } from './support.js';

const Point = component('Point', { x: f32, y: f32 });
const Ping = event('Ping');
const idle = () => () => {};
const probe = job('probe', { writes: { point: Point } }, idle);

const NOT_NUMBERS = [null, 1n, Symbol('odd'), true, new Map([[1, 2]]), [1n], Array(1)];
/** No argument takes one of these. */
const WRONG = [...NOT_NUMBERS, -1.5, Number.NaN];

async function requireRefusals(calls, values = WRONG) {
  for (const call of calls) {
    for (const value of values) {
      const error = await (async () => call(value))().then(
        () => null,
        (thrown) => thrown,
      );
      const code = error instanceof EcsError && (error.cause ?? error).code;
      assert.equal(code, 'BAD_ARGUMENT', `${call} with ${inspect(value)} gave ${error?.stack}`);
    }
  }
}

test('the calls of the main thread', async () => {
  const world = new World({ capacity: 64 });
  const start = (options) => startPool(world, { jobs: [probe], workers: 0, ...options });
  const pool = await start();
  await requireRefusals([
    (bad) => job(bad, {}, idle),
    (bad) => job('a', {}, bad),
    ...['reads', 'writes', 'uses', 'chunkSize'].map((key) => (bad) => job('a', { [key]: bad }, idle)),
    ...['reads', 'writes', 'params'].map((key) => (bad) => job('a', { [key]: { field: bad } }, idle)),
    (bad) => job('a', { uses: [bad] }, idle),
    (bad) => sharedArray(bad, 1),
    (bad) => sharedArray(Int32Array, bad),
    (bad) => serve(bad),
    (bad) => serve([bad]),
    (bad) => startPool(bad, { jobs: [], workers: 0 }),
    (bad) => startPool(world, bad),
    ...['jobs', 'worker', 'workers', 'timeout', 'startTimeout'].map((key) => (bad) => start({ [key]: bad })),
    (bad) => start({ workers: 1, worker: () => bad }),
    (bad) => start({ jobs: [job('a', {}, () => bad)] }),
    (bad) => pool.run(bad, world.query()),
    (bad) => pool.run(probe, bad),
  ]);
  await requireRefusals(
    [(bad) => job('a', bad, idle), (bad) => job('a', { params: bad }, idle)],
    WRONG.filter((value) => value === null || typeof value !== 'object'),
  );
  audit(world);
});

test('the calls of a step, which then queue nothing', async () => {
  const world = new World({ capacity: 64 });
  const entity = world.spawn();
  let step: (inside) => unknown;
  const caller = job('caller', { uses: [Point, Ping] }, (_, inside) => () => step(inside));
  const pool = await startPool(world, { jobs: [caller], workers: 0 });
  const inStep = (call) =>
    Object.assign(
      (bad) => {
        step = (inside) => call(inside, bad);
        pool.run(caller, world.query());
      },
      { toString: () => `${call}` },
    );
  const onEntity = ['insert', 'insertIfNew', 'remove'];
  await requireRefusals(
    [
      (inside, bad) => inside.slotOf(bad),
      (inside, bad) => inside.has(entity, bad),
      ({ commands }, bad) => commands.spawn(Point, bad),
      ({ commands }, bad) => commands.despawn(bad),
      ({ commands }, bad) => commands.trigger(bad),
      ({ commands }, bad) => commands.trigger(Ping, bad),
      ...onEntity.map((name) => (inside, bad) => inside.commands[name](bad, Point)),
      ...onEntity.map((name) => (inside, bad) => inside.commands[name](entity, Point, bad)),
    ].map(inStep),
  );
  await requireRefusals([inStep((inside, bad) => inside.entityAt(bad))], NOT_NUMBERS);

  // These answer just as the world does.
  const outcome = (call) => {
    try {
      return call();
    } catch (error) {
      return error.code ?? assert.fail(error);
    }
  };
  inStep((inside) => {
    for (const bad of [...WRONG, undefined, `${entity}`]) {
      const ask = (one) => [outcome(() => one.isAlive(bad)), outcome(() => one.has(bad, Point))];
      assert.deepEqual(ask(inside), ask(world));
    }
  })();
  world.flush();
  assert.deepEqual([world.entityCount, world.has(entity, Point)], [1, false]);
  audit(world);
});

test('what another copy of the package made', async () => {
  const [core, parallel] = await Promise.all(['index', 'parallel'].map((name) => import(`../../../dist/${name}.js`)));
  const Foreign = core.component('Foreign');
  for (const options of [{ reads: { a: Foreign } }, { writes: { a: core.resource('A') } }, { uses: [Foreign] }]) {
    refused(() => job('a', options, idle), 'TWO_COPIES');
  }
  await rejected(startPool(new World(), { jobs: [parallel.job('a', {}, idle)], workers: 0 }), 'TWO_COPIES');
});

test('a `worker` that throws anything, or whose messages cannot be sent', async () => {
  const start = (worker) => startPool(new World({ capacity: 64 }), { jobs: [probe], worker, workers: 1, ...PATIENT });
  for (const thrown of [Symbol('odd'), Object.create(null)])
    await rejected(start(throwing(thrown)), 'WORKER_START_FAILED');
  const mute = () => {
    const worker = newWorker('./odd-worker.js', { variant: 'same' });
    return Object.assign(worker, { postMessage: throwing(new TypeError('cannot be cloned')) });
  };
  await rejected(start(mute), 'WORKER_START_FAILED', /cannot be cloned/);
  await rejected(
    start(() => ({ on() {}, terminate() {} })),
    'BAD_ARGUMENT',
  );
});

test.run();
