// Prints the bytes that a warm frame of examples/army allocates in one mode, and what went on meanwhile.
import { Worker } from 'node:worker_threads';
import { App, Update } from 'hookwright';
import { startPool } from 'hookwright/parallel';
import { Tally, Tank, Threads } from '../../.build/examples/army/src/battle/components.js';
import { kernels } from '../../.build/examples/army/src/battle/kernels.js';
import { loops } from '../../.build/examples/army/src/battle/loops.js';
import { opening } from '../../.build/examples/army/src/battle/opening.js';
import { capacityFor, deploy } from '../../.build/examples/army/src/battle/spawning.js';
import { measure } from './measure.js';

const FRAMES = 1000;
const mode = process.argv[2];
const start = opening(300);
const app = new App({ capacity: capacityFor(start) });
const { world } = app;
deploy(world, start);
app.addSystems(Update, ...(mode === 'loops' ? loops : kernels));
const worker = () => new Worker(new URL('../../.build/examples/army/src/battle/worker.js', import.meta.url));
const pool = mode === 'threads' ? await startPool(world, { worker, workers: 1 }) : null;
world.resource(Threads).pool = pool;

function bytesIn(frames) {
  return measure(() => {
    for (let k = 0; k < frames; k++) app.runStage(Update);
  }).bytes;
}

// A system is called once in a frame, so V8 takes thousands of frames to compile the last of them.
let result;
for (let round = 0; round < 100 && !(result?.bytes <= 0 && result.fired > 0 && result.spawned > 0); round++) {
  const { fired } = world.resource(Tally);
  const tanks = new Set(world.query(Tank));
  const bytes = (bytesIn(FRAMES) - bytesIn(0)) / FRAMES;
  const spawned = [...world.query(Tank)].filter((tank) => !tanks.has(tank)).length;
  result = { bytes, fired: world.resource(Tally).fired - fired, spawned };
}
console.log(JSON.stringify(result));
await pool?.close();
