export { type Job, type JobStep, job } from './job.js';
export type { JobWorld } from './job-world.js';
export type { PoolOptions } from './options.js';
export { type Pool, startPool } from './pool.js';
export { serve } from './serve.js';
export { sharedArray } from './shared-array.js';
