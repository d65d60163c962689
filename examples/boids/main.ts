// Flies the same flock with 0, 1 and 4 workers. Only the time differs.
import { checksum } from './flock.js';
import { startFlock } from './game.js';
import { BOIDS, Position, Velocity } from './jobs.js';

const FRAMES = 30;

for (const workers of [0, 1, 4]) {
  const { app, pool } = await startFlock(workers);
  const began = performance.now();
  for (let frame = 0; frame < FRAMES; frame++) app.update(1 / 60);
  const each = (performance.now() - began) / FRAMES;
  await pool.close();

  const columns = [Position, Velocity].flatMap((component) => Object.values(app.world.columns(component)));
  const sum = checksum(columns, BOIDS).toString(16);
  console.log(`${BOIDS} boids, workers: ${pool.workers}, checksum: ${sum}, ${each.toFixed(1)} ms a frame`);
}
