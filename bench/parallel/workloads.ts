import { Worker } from 'node:worker_threads';
import { World } from 'hookwright';
import { type Job, startPool } from 'hookwright/parallel';
import type { Workload } from '../harness/workload.js';
import { empty, face, Heading, Position } from './jobs.js';

const MATCHES = 50_000;

async function pooled(job: Job, workers: number): Promise<{ world: World; run: () => void }> {
  const world = new World({ capacity: MATCHES });
  for (let k = 0; k < MATCHES; k++) world.spawn(Position({ x: Math.sin(k), y: Math.cos(3 * k) }), Heading);
  const all = world.query(Position, Heading);
  const worker = (): Worker => new Worker(new URL('./worker.js', import.meta.url), { execArgv: [] });
  const pool = await startPool(world, { jobs: [job], worker, workers });
  return { world, run: () => pool.run(job, all) };
}

export async function facing(workers: number): Promise<Workload> {
  const { world, run } = await pooled(face, workers);
  return { step: run, checksum: () => world.columns(Heading).angle.reduce((sum, angle) => sum + Math.abs(angle), 0) };
}

export async function emptyJob(): Promise<() => void> {
  return (await pooled(empty, 1)).run;
}

/** The first match comes and goes, so every later one moves in the list. */
export async function emptyJobChanging(): Promise<() => void> {
  const { world, run } = await pooled(empty, 1);
  const first = world.entityAt(0);
  return () => {
    if (world.has(first, Heading)) world.remove(first, Heading);
    else world.insert(first, Heading);
    run();
  };
}
