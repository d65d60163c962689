import { simulate } from './simulate.js';

const worker = () => new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
globalThis.outcome = simulate({ worker, workers: 2 });
