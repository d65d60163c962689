import { EcsError } from '../../core/errors.js';
import { jobFailed, rebuild, startFailed, textOf } from './errors.js';
import { onEnd, onMessage, terminate, type WorkerLike } from './host.js';
import type { JobDefinition } from './job.js';
import { Limit, type Reply, type Start, Status } from './protocol.js';
import { sharedArray } from './shared-array.js';
import { requireServed } from './signature.js';

/** Chromium lets a busy worker run on for two seconds after `terminate`, and no browser says when one has stopped. */
const TERMINATION_MS = 3000;
const POLL_MS = 20;

/** One worker, as the main thread sees it. */
export class WorkerHandle {
  readonly status = sharedArray(Int32Array, Status.Length);
  readonly outbox = sharedArray(Float64Array, Limit.Page);
  readonly worker: WorkerLike;
  private lastSeen = 0;
  private silences = 0;
  private cancelStart: (() => void) | undefined;

  /** The worker is made last, so that a refused array leaves no thread behind. */
  constructor(makeWorker: () => WorkerLike) {
    this.worker = makeWorker();
  }

  /** The chunk that it is in, or -1. */
  get chunk(): number {
    return Atomics.load(this.status, Status.Chunk) - 1;
  }

  get exited(): boolean {
    return Atomics.load(this.status, Status.Exited) !== 0;
  }

  /** Resolves once the worker has set up every job. `died` hears of its end from then on. */
  start(
    jobs: readonly JobDefinition[],
    shared: Omit<Start, 'hookwright' | 'status' | 'outbox'>,
    timeout: number,
    died: (why: string, cause: unknown) => void,
  ): Promise<void> {
    const { worker, status, outbox } = this;
    let timer: ReturnType<typeof setTimeout>;
    let ready = false;
    return new Promise<void>((resolve, reject) => {
      timer = setTimeout(
        () => reject(startFailed(`it was not ready within the \`startTimeout\` of ${timeout} ms`)),
        timeout,
      );
      this.cancelStart = resolve;
      onEnd(worker, (why, cause) => (ready ? died(why, cause) : reject(startFailed(why, cause))));
      onMessage<Reply>(worker, (reply) => {
        try {
          if (reply.hookwright === 'failed') throw jobFailed(reply.job, 'in its setup', [rebuild(reply.thrown)]);
          if (reply.hookwright === 'serving') {
            for (const job of jobs) requireServed(job, reply.jobs);
            worker.postMessage({ hookwright: 'start', ...shared, status, outbox } satisfies Start);
          } else {
            ready = true;
            resolve();
          }
        } catch (error) {
          reject(error instanceof EcsError ? error : startFailed(`sharing the world threw ${textOf(error)}`, error));
        }
      });
    }).finally(() => clearTimeout(timer));
  }

  /** How many calls in a row have found it behind `signal`, and no further on than before. */
  countSilence(signal: number): number {
    const seen = Atomics.load(this.status, Status.Seen);
    this.silences = seen !== signal && seen === this.lastSeen ? this.silences + 1 : 0;
    this.lastSeen = seen;
    return this.silences;
  }

  /** Resolves once the worker can no longer write. */
  async stop(): Promise<void> {
    this.cancelStart?.();
    if (await terminate(this.worker)) return;
    for (let waited = 0; this.chunk >= 0 && waited < TERMINATION_MS; waited += POLL_MS) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
  }
}
