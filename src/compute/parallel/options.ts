import { requireFunction, requireInteger, requireOptions } from '../../core/errors.js';
import type { WorkerLike } from './host.js';
import type { Job } from './job.js';

export const MAX_WORKERS = 256;
/** Timers take no more. */
const MAX_MILLISECONDS = 2 ** 31 - 1;

export interface PoolOptions {
  /** Every job that the pool will run. Kernels need no mention. */
  jobs?: readonly Job[];
  /** Makes one worker, whose module calls `serve`. Needed unless `workers` is 0. */
  worker?: () => WorkerLike;
  /** Threads besides the main one. Default: one fewer than the host has cores. */
  workers?: number;
  /** The milliseconds that `run` waits for a worker that makes no progress. Default 2,000. */
  timeout?: number;
  /** The milliseconds that the workers have to load. Default 10,000. */
  startTimeout?: number;
}

export type Settings = PoolOptions & { timeout: number; startTimeout: number };

export function checkedOptions(options: PoolOptions): Settings {
  requireOptions(options, ['jobs', 'worker', 'workers', 'timeout', 'startTimeout']);
  const { jobs = [], worker, workers, timeout = 2000, startTimeout = 10_000 } = options;
  if (workers !== undefined) requireInteger('`workers`', workers, 0, MAX_WORKERS);
  if (workers !== 0 || worker !== undefined) requireFunction('`worker`', worker);
  requireInteger('`timeout`', timeout, 1, MAX_MILLISECONDS);
  requireInteger('`startTimeout`', startTimeout, 1, MAX_MILLISECONDS);
  return { jobs, worker, workers, timeout, startTimeout };
}
