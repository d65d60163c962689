import { Worker } from 'node:worker_threads';
import { App, bundle, system, Time, Update } from 'hookwright';
import { type Pool, startPool } from 'hookwright/parallel';
import { fillGrid, scatter } from './flock.js';
import { BOIDS, fly, GridBoids, GridStarts, Position, Velocity } from './jobs.js';

const sortIntoGrid = system('sortIntoGrid', (world) => {
  const grid = { starts: world.resource(GridStarts), boids: world.resource(GridBoids) };
  const position = world.columns(Position);
  const velocity = world.columns(Velocity);
  const flock = world.query(Position, Velocity);
  return () => {
    const { slots, count } = flock.matches();
    fillGrid(grid, position, velocity, slots, count);
  };
});

export async function startFlock(workers: number): Promise<{ app: App; pool: Pool }> {
  const app = new App({ capacity: BOIDS });
  app.world.spawnBatch(BOIDS, bundle(Position, Velocity));
  scatter(app.world.columns(Position), app.world.columns(Velocity), BOIDS);

  const pool = await startPool(app.world, {
    jobs: [fly],
    worker: () => new Worker(new URL('./worker.js', import.meta.url)),
    workers,
  });
  const steer = system('steer', (world) => {
    const flock = world.query(Position, Velocity);
    const time = world.resource(Time);
    return () => {
      fly.params.dt = time.delta;
      pool.run(fly, flock);
    };
  });
  return { app: app.addSystems(Update, sortIntoGrid, steer), pool };
}
