import assert from 'node:assert/strict';
import { World } from 'hookwright';
import { startPool } from 'hookwright/parallel';
import { count, kernel, sum } from 'hookwright/simd';
import { grid } from 'hookwright/spatial';
import { test } from 'uvu';
import { refused } from '../../support/worlds.js';
import { Bird, mingle, Sky } from './jobs.js';
import { newWorker, PATIENT } from './support.js';

const SIZE = 20_001;

/** Large enough for the grid's sort to be shared out too. */
function flock() {
  const world = new World({ capacity: SIZE });
  for (let n = 0; n < SIZE; n++) world.spawn(Bird({ x: (n * 7919) % 101, y: (n * 104_729) % 97 }));
  const sky = grid(world.query(Bird), Bird, ['x', 'y'], { cell: 1 });
  const fly = kernel(world.query(Bird), {}, (row) => {
    const { x, company, runs } = row(Bird);
    company.assign(row.near(sky, 1, () => count()));
    x.addAssign(company.toF32().sin());
    runs.addAssign(1);
    return { spread: sum(x) };
  });
  return { world, fly, state: () => [fly.results.spread, ...Object.values(world.columns(Bird))] };
}

async function poolOf(world, variant) {
  const tally = new Int32Array(new SharedArrayBuffer(4));
  const worker = () => newWorker('./kernel-worker.js', { tally, variant });
  return { tally, pool: await startPool(world, { worker, workers: 1, ...PATIENT }) };
}

for (const [variant, least] of Object.entries({ works: 100, refuses: 1 })) {
  test(`with a worker that ${variant}, each row is done once, and as on one thread`, async () => {
    const [shared, alone] = [flock(), flock()];
    const { pool, tally } = await poolOf(shared.world, variant);
    try {
      for (let runs = 0; runs < 5 || (tally[0] < least && runs < 5000); runs++) {
        pool.run(shared.fly);
        alone.fly.run();
      }
    } finally {
      await pool.close();
    }
    assert.ok(tally[0] >= least, 'the worker took no part');
    assert.deepEqual(shared.state(), alone.state());
  });
}

test('a worker that is lost in a kernel fails the run, and the kernel still works without it', async () => {
  const { world, fly } = flock();
  const { pool } = await poolOf(world, 'dies');
  const runUntilLost = () => {
    for (let runs = 0; runs < 5000; runs++) pool.run(fly);
  };
  refused(runUntilLost, 'WORKER_DIED', /in a kernel/);
  await pool.close();
  const fresh = flock();
  for (const name of ['x', 'runs']) fresh.world.columns(Bird)[name].set(world.columns(Bird)[name]);
  fly.run();
  fresh.fly.run();
  assert.deepEqual(world.columns(Bird), fresh.world.columns(Bird));
});

test("another world's kernel, or a query after one, is refused", async () => {
  const [{ world, fly }, other] = [flock(), flock()];
  const pool = await startPool(world, { workers: 0 });
  refused(() => pool.run(other.fly), 'BAD_ARGUMENT', /this pool's world/);
  refused(() => pool.run(fly, world.query(Bird)), 'BAD_ARGUMENT', /it has its query/);
});

test("a worker's job finds in a grid what the main thread does", async () => {
  const world = new World({ capacity: 256 });
  const birds = Array.from({ length: 200 }, (_, n) => world.spawn(Bird({ x: (n * 7) % 13, y: n % 11 })));
  const sky = grid(world.query(Bird), Bird, ['x', 'y'], { cell: 1 });
  world.insertResource(Sky, sky);
  const pool = await startPool(world, { jobs: [mingle], worker: () => newWorker(), workers: 1, ...PATIENT });
  pool.run(mingle, world.query(Bird));
  await pool.close();
  const search = sky.update();
  for (const { x, y, company } of birds.map((bird) => world.get(bird, Bird))) {
    assert.ok(company > 1);
    assert.equal(company, search.within([x, y], 2).count);
  }
});

test.run();
