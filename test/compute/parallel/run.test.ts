import assert from 'node:assert/strict';
import { availableParallelism } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { Changed, ChildOf, Disabled, onAdd, Without } from 'hookwright';
import { audit } from 'hookwright/debug';
import { test } from 'uvu';
import { refused, seededRandom, slotsOf, tags } from '../../support/worlds.js';
import { Counter, count, crack, Echo, Egg, echo, Gate, Label, look, MISUSES, misuse, Odd, Seen } from './jobs.js';
import { asWebWorker, ended, scene } from './support.js';

const shared = await scene({ workers: 2, file: './source-worker.js' });
const { world, pool, counters, run, visits } = shared;

function fresh(size = 200) {
  world.flush();
  world.despawnAll();
  return Array.from({ length: size }, (_, n) => world.spawn(Counter({ n })));
}

test('every match is visited once, and nothing else, as the matches change', () => {
  const entities = fresh();
  const random = seededRandom(5);
  const queries = [counters, world.query(Counter, Odd), world.query(Counter, Without(Odd))];
  const expected = entities.map(() => 0);
  for (let round = 0; round < 60; round++) {
    for (let k = random(12); k > 0; k--) {
      const [entity, tag] = [entities[random(200)], random(4) === 0 ? Disabled : Odd];
      if (world.has(entity, tag)) world.remove(entity, tag);
      else world.insert(entity, tag);
    }
    const query = queries[random(3)];
    for (const slot of slotsOf(query)) expected[slot]++;
    run(count, query);
    assert.deepEqual(visits(), expected);
  }
});

test('thousands of runs back to back lose no chunk and repeat none', () => {
  fresh();
  world.resource(Gate)[0] = 1;
  for (let k = 0; k < 5000; k++) pool.run(count, counters);
  assert.deepEqual(new Set(visits()), new Set([5000]));
});

test('a worker follows links and reads immutable components', () => {
  const entities = fresh();
  entities.forEach((entity, n) => {
    world.insert(entity, Seen, Label({ n: 1000 + n }), ...(n % 2 ? [Odd] : []));
    if (n % 4 > 0) world.insert(entity, ChildOf({ target: entities[n - 1] }));
  });
  run(look);
  const seen = entities.map((entity) => world.get(entity, Seen));
  assert.deepEqual(
    seen.map(({ parent, parentIsOdd }) => [parent, parentIsOdd]),
    entities.map((_, n) => [n % 4 > 0 ? 999 + n : -1, n % 4 === 2]),
  );
  assert.ok(seen.some(({ onWorker }) => onWorker));
});

test('a run of more than 512 chunks is cut into larger ones', async () => {
  const large = await scene({ size: 5121, world: { capacity: 5121 } });
  large.run(count);
  assert.deepEqual(new Set(large.visits()), new Set([1]));
  refused(() => large.run(crack), 'JOB_FAILED', /in slots 0 to 10 \(and 465 more/);
  await large.pool.close();
});

test('one chunk stays on the main thread, and no match is no work', () => {
  const entities = fresh(10);
  for (const entity of entities) world.insert(entity, Seen);
  for (let k = 0; k < 200; k++) {
    run(look);
    assert.ok(entities.every((entity) => !world.get(entity, Seen).onWorker));
  }
  run(count, world.query(Counter, Egg));
  assert.deepEqual(visits().slice(0, 10), new Array(10).fill(200));
});

test('parameters reach the workers anew in each run, converted as their types say', () => {
  fresh();
  run(echo);
  assert.deepEqual([...world.resource(Echo)], [0, 7, 0, 0, 0]);
  Object.assign(echo.params, { dt: 0.1, small: 258, on: true, pair: [0.1, -2] });
  run(echo);
  assert.deepEqual([...world.resource(Echo)], [Math.fround(0.1), 2, 1, 0.1, -2]);
});

test('written components are marked changed on the matches that have them, and read ones are not', () => {
  const entities = fresh();
  entities.forEach(
    (entity, n) => void world.insert(entity, Label, ...(n < 150 ? [Odd] : []), ...(n >= 100 ? [Seen] : [])),
  );
  const changes = [Counter, Seen, Label].map((component) => world.query(Changed(component)));
  for (const query of changes) query.matches();
  run(look, world.query(Counter, Odd));
  const range = (from, to) => Array.from({ length: to - from }, (_, k) => from + k);
  assert.deepEqual(changes.map(slotsOf), [range(0, 150), range(100, 150), []]);
});

test('a run consumes a change filter', () => {
  const entities = fresh();
  const relabelled = world.query(Counter, Changed(Label));
  for (const entity of entities.slice(50)) world.insert(entity, Label);
  run(count, relabelled);
  run(count, relabelled);
  assert.deepEqual(
    visits(),
    entities.map((_, n) => +(n >= 50)),
  );
});

test('columns stay shared after the world has grown', () => {
  const entities = fresh();
  world.insert(entities[0], ...tags(300));
  run(count);
  assert.deepEqual(new Set(visits()), new Set([1]));
});

test('a job that throws gives its name, message, code and stack, and the other chunks finish', () => {
  const entities = fresh();
  const error = refused(
    () => run(crack),
    'JOB_FAILED',
    /Job crack threw in slots 0 to 9 \(and 19 more.*EggError: egg 5 🥚/,
  );
  assert.deepEqual(
    error.errors.map(({ message }) => message),
    entities.flatMap((_, n) => (n % 10 === 5 ? `egg ${n} 🥚` : [])),
  );
  assert.equal(error.cause, error.errors[0]);
  for (const { name, code, stack } of error.errors) {
    assert.deepEqual([name, code], ['EggError', 'CRACKED']);
    assert.match(stack, /at crackEgg .*jobs\.js/);
  }
  assert.deepEqual(
    visits(),
    entities.map((_, n) => +(n % 10 < 5)),
  );
  world.flush();
  assert.deepEqual(
    entities.map((entity) => world.has(entity, Odd)),
    entities.map((_, n) => n % 10 <= 5),
  );
  run(count);
  assert.equal(visits()[9], 1);
});

test('a refused command fails its chunk, and spoils no other command if it is caught', () => {
  MISUSES.forEach(([code], which) => {
    const entities = fresh();
    Object.assign(misuse.params, { which, caught: false });
    assert.deepEqual(
      new Set(refused(() => run(misuse), 'JOB_FAILED').errors.map((error) => error.code)),
      new Set([code]),
    );
    misuse.params.caught = true;
    run(misuse);
    world.flush();
    assert.deepEqual(
      [...world.query(Egg)].map((entity) => world.get(entity, Egg).n),
      entities.map((_, n) => n),
    );
    audit(world);
  });
});

test('run works inside an observer, and its commands follow that operation', () => {
  const entities = fresh();
  Object.assign(misuse.params, { which: 0, caught: true });
  let eggsInside = -1;
  const observer = world.observe(onAdd(Odd), () => {
    run(misuse);
    eggsInside = world.query(Egg).count();
  });
  world.insert(entities[0], Odd);
  observer.detach();
  assert.deepEqual([eggsInside, world.query(Egg).count()], [0, 200]);
});

test('idle workers sleep', async () => {
  run(count);
  await sleep(300);
  const before = process.cpuUsage();
  await sleep(400);
  const { user, system } = process.cpuUsage(before);
  assert.ok(user + system < 100_000, `${user + system} µs of CPU time`);
});

test('close ends the workers, is harmless twice, and refuses later runs', async () => {
  await Promise.all([pool.close(), pool.close()]);
  assert.deepEqual(
    shared.threads.map(({ threadId }) => threadId),
    [-1, -1],
  );
  refused(() => run(count), 'POOL_CLOSED', /startPool/);
});

test("with a browser's workers, the main thread never calls Atomics.wait", async () => {
  const web = await scene({ wrap: asWebWorker });
  const { wait } = Atomics;
  Atomics.wait = () => assert.fail('Atomics.wait was called');
  try {
    for (let k = 0; k < 20; k++) web.run(count);
  } finally {
    Atomics.wait = wait;
  }
  assert.deepEqual(new Set(web.visits()), new Set([20]));
  await web.pool.close();
  await web.threads[0].terminate();
  await ended(web.threads[0]);
});

test('by default there is a thread per core', async () => {
  const started = await scene({ workers: undefined });
  assert.deepEqual(
    [started.pool.workers, started.threads.length],
    [availableParallelism() - 1, availableParallelism() - 1],
  );
  await started.pool.close();
});

test.run();
