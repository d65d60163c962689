// Prints the heap bytes per `run` of the built package. It is its own worker, and exits only if `close` lets it.
import { isMainThread, Worker } from 'node:worker_threads';
import { Changed, component, draft, entityRef, event, f32, f64, World } from 'hookwright';
import { job, serve, startPool } from 'hookwright/parallel';
import { kernel } from 'hookwright/simd';
import { bytesPerOperation } from '../../allocation/measure.js';

const RUNS = 10_000;
const Body = component('Body', { x: f32, spark: entityRef });
const Spark = component('Spark', { heat: f64 });
const Lit = component('Lit');
const Flash = event('Flash', { heat: f64 });

const burn = job(
  'burn',
  { writes: { body: Body }, uses: [Spark, Lit, Flash], params: { dt: f64 }, chunkSize: 8 },
  ({ body }, { commands, entityAt }) => {
    const spark = draft(Spark);
    const flash = draft(Flash);
    return (slots, from, to, { dt }) => {
      for (let k = from; k < to; k++) body.x[slots[k]] += dt;
      const entity = entityAt(slots[from]);
      spark.heat = flash.heat = dt + from;
      const made = commands.spawn(spark, Lit);
      body.spark[slots[from]] = made;
      commands.insert(entity, spark);
      commands.insertIfNew(entity, Lit);
      commands.trigger(flash, made);
      commands.remove(entity, Spark, Lit);
      commands.despawn(made);
    };
  },
);
const kept = [];
const litter = job('litter', {}, () => (_, from) => {
  kept[0] = { from };
});

async function measured(one, workers) {
  const world = new World({ capacity: 256 });
  world.spawnBatch(32, Body);
  const bodies = world.query(Body);
  const changed = world.query(Changed(Body));
  let flashes = 0;
  world.observe(Flash, () => flashes++);
  const worker = () => new Worker(new URL(import.meta.url));
  const pool = await startPool(world, { jobs: [one], worker, workers, timeout: 60_000, startTimeout: 120_000 });
  const frame = (k) => {
    burn.params.dt = k / 7;
    pool.run(one, bodies);
    world.flush();
    changed.matches();
  };
  const frames = () => {
    flashes = 0;
    for (let k = 0; k < RUNS; k++) frame(k);
  };
  const bytes = bytesPerOperation(frames, RUNS, { maxRounds: one === litter ? 3 : 60 });
  await pool.close();
  return { bytes, flashesPerRun: flashes / RUNS };
}

/** Its arithmetic is so long that even these few rows are shared out. */
async function measuredKernel() {
  const world = new World({ capacity: 256 });
  world.spawnBatch(256, Body);
  const heavy = kernel(world.query(Body), {}, (row) => {
    const { x } = row(Body);
    for (let n = 0; n < 80; n++) x.assign(x.add(n).sin());
  });
  const worker = () => new Worker(new URL(import.meta.url));
  const pool = await startPool(world, { worker, workers: 1, timeout: 60_000, startTimeout: 120_000 });
  const frames = () => {
    for (let k = 0; k < RUNS; k++) pool.run(heavy);
  };
  const bytes = bytesPerOperation(frames, RUNS, { maxRounds: 60 });
  await pool.close();
  return bytes;
}

if (isMainThread) {
  const results = {
    shared: await measured(burn, 1),
    alone: await measured(burn, 0),
    kernelBytes: await measuredKernel(),
    control: await measured(litter, 0),
  };
  console.log(JSON.stringify(results));
} else serve([burn]);
