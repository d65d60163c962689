import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { bundle, World } from 'hookwright';
import { type Job, startPool } from 'hookwright/parallel';
import { checksum, fillGrid, flight, type Grid, type Slots, scatter } from '../../examples/boids/flock.js';
import { BOIDS, fly, GridBoids, GridStarts, Position, Velocity } from '../../examples/boids/jobs.js';
import type { Workload } from '../harness/timing.js';
import { ASKED, bareFlock, DONE, FRAME, type Pair } from './bare-flock.js';
import { empty } from './jobs.js';

/** A flock gets denser as it flies, and a faster contender would fly further. So every frame is the first. */
function firstFrame(position: Pair, velocity: Pair, grid: Grid, slots: () => Slots, steer: () => void): Workload {
  scatter(position, velocity, BOIDS);
  const columns = [position.x, position.y, velocity.x, velocity.y];
  const starts = columns.map((column) => column.slice());
  return {
    step() {
      for (let i = 0; i < columns.length; i++) columns[i].set(starts[i]);
      fillGrid(grid, position, velocity, slots(), BOIDS);
      steer();
    },
    checksum: () => checksum(columns, BOIDS),
  };
}

async function pooled(job: Job, workers: number): Promise<{ world: World; run: () => void }> {
  const world = new World({ capacity: BOIDS });
  world.spawnBatch(BOIDS, bundle(Position, Velocity));
  const flock = world.query(Position, Velocity);
  const worker = (): Worker => new Worker(new URL('./worker.js', import.meta.url), { execArgv: [] });
  const pool = await startPool(world, { jobs: [job], worker, workers });
  return { world, run: () => pool.run(job, flock) };
}

export async function pooledBoids(workers: number): Promise<Workload> {
  const { world, run } = await pooled(fly, workers);
  const grid = { starts: world.resource(GridStarts), boids: world.resource(GridBoids) };
  const flock = world.query(Position, Velocity);
  fly.params.dt = FRAME.dt;
  return firstFrame(world.columns(Position), world.columns(Velocity), grid, () => flock.matches().slots, run);
}

export async function bareBoids(split: boolean): Promise<Workload> {
  const flock = bareFlock(BOIDS);
  const { position, velocity, grid, slots, frames } = flock;
  const steer = flight(grid, position, velocity);
  const alone = (): void => steer(slots, 0, BOIDS, FRAME);
  const inHalves = (): void => {
    const frame = Atomics.add(frames, ASKED, 1);
    Atomics.notify(frames, ASKED);
    steer(slots, 0, BOIDS >> 1, FRAME);
    while (Atomics.load(frames, DONE) === frame);
  };
  if (split)
    await once(
      new Worker(new URL('./half-worker.js', import.meta.url), { workerData: flock, execArgv: [] }),
      'message',
    );
  return firstFrame(position, velocity, grid, () => slots, split ? inHalves : alone);
}

export async function emptyJob(): Promise<() => void> {
  return (await pooled(empty, 1)).run;
}

/** The first match comes and goes, so every later one moves in the list. */
export async function emptyJobChanging(): Promise<() => void> {
  const { world, run } = await pooled(empty, 1);
  const first = world.entityAt(0);
  return () => {
    if (world.has(first, Velocity)) world.remove(first, Velocity);
    else world.insert(first, Velocity);
    run();
  };
}
