// Each allocation of a pool is refused in turn.
import assert from 'node:assert/strict';
import { Changed, EcsError, NO_ENTITY, World } from 'hookwright';
import { audit } from 'hookwright/debug';
import { startPool } from 'hookwright/parallel';
import { test } from 'uvu';
import { refused } from '../../support/worlds.js';
import { breed, Counter, count, Egg, echo, flood, Laid } from './jobs.js';
import { PATIENT, scene } from './support.js';

const TYPES = ['ArrayBuffer', 'SharedArrayBuffer', 'Int32Array', 'Uint8Array', 'Float64Array'];

/** Lets `call` make `allowed` arrays on this thread, and refuses the next `refusals`. Gives what it threw, or null. */
async function starving(allowed, refusals, call) {
  const real = Object.fromEntries(TYPES.map((name) => [name, globalThis[name]]));
  let made = 0;
  const construct = (Type, args) => {
    if (typeof args[0] === 'number' && ++made > allowed && made <= allowed + refusals) throw new RangeError('Refused');
    return new Type(...args);
  };
  for (const name of TYPES) globalThis[name] = new Proxy(real[name], { construct });
  try {
    await call();
    assert.ok(made <= allowed, 'a refusal went unreported');
    return null;
  } catch (error) {
    assert.ok(error instanceof EcsError, error.stack);
    assert.equal(error.code === 'JOB_FAILED' ? error.cause.code : error.code, 'OUT_OF_MEMORY', error.message);
    return error;
  } finally {
    Object.assign(globalThis, real);
  }
}

test('a start that is refused memory leaves no worker, and a world on which the next one works', async () => {
  const running = new Set();
  // It fails to load, which is as far as a start that was refused nothing need get.
  const worker = () => {
    const made = {
      postMessage() {},
      on: (type, hear) => type === 'exit' && setImmediate(hear, 1),
      terminate: async () => running.delete(made),
    };
    running.add(made);
    return made;
  };
  let allowed = 0;
  for (let error = true; error; allowed++) {
    const world = new World({ capacity: 64 });
    const options = { jobs: [breed, echo], worker, workers: 2, ...PATIENT };
    const unlessLoadFailed = (thrown) => (thrown.code === 'WORKER_START_FAILED' ? null : Promise.reject(thrown));
    error = await starving(allowed, 1, () => startPool(world, options).catch(unlessLoadFailed));
    assert.equal(running.size, 0);
    const pool = await startPool(world, { jobs: [breed, echo], workers: 0 });
    pool.run(breed, world.query(Counter));
    audit(world);
  }
  assert.ok(allowed > 20, `${allowed}`);
});

for (const [workers, refusals] of [
  [0, 1],
  [0, Infinity],
  [1, Infinity],
]) {
  test(`a run that is refused memory queues all or nothing (${workers} workers, ${refusals} refusals)`, async () => {
    const codes = new Set();
    for (let allowed = 0, error = true; error; allowed += 1 + 2 * workers) {
      const { world, pool, run, counters, visits } = await scene({ workers });
      const changed = world.query(Changed(Counter));
      changed.matches();
      world.commands.spawn(Egg({ n: 7 }));
      error = await starving(allowed, refusals, () => run(breed));
      codes.add(error?.code);
      const eggs = [...world.columns(Counter).egg.subarray(0, 200)].filter((egg) => egg !== NO_ENTITY);
      assert.equal(changed.count(), 200);
      assert.ok(eggs.every((egg) => egg > 0));
      world.flush();
      if (error?.code === 'OUT_OF_MEMORY') {
        assert.deepEqual([eggs, world.entityCount, world.get(world.query(Egg).single(), Egg).n], [[], 201, 7]);
      } else assert.ok(world.query(Egg).count() > 50);
      audit(world);

      // Nothing of that run is left over for the next.
      const [before, entities] = [visits()[1], world.entityCount];
      run(count, counters);
      world.flush();
      assert.deepEqual([visits()[1], world.entityCount], [before + 1, entities]);
      run(breed);
      world.flush();
      assert.ok(world.query(Egg).count() > 50);
      audit(world);
      await pool.close();
    }
    assert.ok(codes.has('OUT_OF_MEMORY'));
  });
}

test('a worker that is refused memory for its commands lives on', async () => {
  const { world, pool, run } = await scene({ file: './starved-worker.js' });
  let heard = 0;
  world.observe(Laid, () => heard++);
  flood.params.each = 100;
  refused(() => run(flood), 'OUT_OF_MEMORY', /Job flood has run/, /none is queued/);
  run(count);
  world.flush();
  assert.equal(heard, 0);
  flood.params.each = 1;
  for (const entity of [...world.query(Counter)].slice(20)) world.despawn(entity);
  run(flood);
  world.flush();
  assert.equal(heard, 20);
  await pool.close();
});

test.run();
