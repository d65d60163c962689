import { allocate, requireFunction, throwAsyncCallback } from '../../core/errors.js';
import { draftOf } from '../../core/schema/draft.js';
import type { HasValue } from '../../core/schema/value.js';
import type { CommandLog } from './command-log.js';
import type { JobDefinition, JobStep } from './job.js';
import { jobWorld, searchesOf } from './job-world.js';
import type { JobMemory } from './protocol.js';

const GETTER_WARM_UP = 100;

/** One job on one thread. The main thread and the workers run their chunks alike, and so give the same results. */
export class Runner {
  private readonly step: (...args: Parameters<JobStep>) => unknown;
  private readonly params: HasValue;
  private slots: Int32Array = allocate(Int32Array, 0);
  private matches = 0;
  private chunkSize = 0;

  constructor(
    job: JobDefinition,
    private readonly memory: JobMemory,
    private readonly log: CommandLog,
  ) {
    const { setup } = job;
    this.params = draftOf(job.shape);
    // V8 compiles a heavy step after a few calls. It inlines only getters that it has seen at work, and any other would
    // box its number once per chunk for good.
    for (let i = 0; i < GETTER_WARM_UP; i++) Object.values(this.params);
    this.step = setup({ ...memory.data, ...searchesOf(memory) }, jobWorld(job, memory, log));
    requireFunction(`What the setup of ${job.name} returns`, this.step);
  }

  /** Comes before this thread's first chunk of a run. */
  begin(slots: Int32Array, matches: number, chunkSize: number): void {
    this.params['~value'].numbers.set(this.memory.params);
    this.slots = slots;
    this.matches = matches;
    this.chunkSize = chunkSize;
    this.log.clear();
  }

  run(chunk: number): void {
    const { step, log, chunkSize } = this;
    const from = chunk * chunkSize;
    log.beginChunk(chunk);
    try {
      const result = step(this.slots, from, Math.min(from + chunkSize, this.matches), this.params);
      if (result instanceof Promise) throwAsyncCallback();
    } catch (error) {
      log.recordThrow(error);
    }
    log.endChunk();
  }
}
