// The second thread of the split with no library: it flies the upper half of the flock.
import { parentPort, workerData } from 'node:worker_threads';
import { flight } from '../../examples/boids/flock.js';
import { ASKED, type BareFlock, DONE, FRAME } from './bare-flock.js';

const { position, velocity, grid, slots, frames } = workerData as BareFlock;
const fly = flight(grid, position, velocity);

parentPort?.postMessage('ready');
for (let frame = 0; ; frame++) {
  Atomics.wait(frames, ASKED, frame);
  fly(slots, slots.length >> 1, slots.length, FRAME);
  Atomics.store(frames, DONE, frame + 1);
}
