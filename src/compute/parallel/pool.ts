import type { Matches, Which } from '../../core/api/query.js';
import type { DeferredWorld } from '../../core/api/world.js';
import { EcsError, throwBadArgument } from '../../core/errors.js';
import { type Core, coreOf } from '../../internal/core.js';
import { LiveQuery, type Selection, SlotList } from '../../internal/data.js';
import { Spreadable } from '../common/threads.js';
import { CommandLog } from './command-log.js';
import {
  describe,
  jobFailed,
  notIsolated,
  plainMemory,
  poolClosed,
  rebuild,
  throwPoolBusy,
  throwUnknownJob,
} from './errors.js';
import { coreCount } from './host.js';
import { type Job, type JobDefinition, jobDefinitionOf, jobDefinitionsOf } from './job.js';
import { JobBinding } from './job-binding.js';
import { Merger } from './merge.js';
import { checkedOptions, MAX_WORKERS, type PoolOptions, type Settings } from './options.js';
import { Runner } from './runner.js';
import { canShare } from './shared-array.js';
import { Split } from './split.js';
import { WorkerGroup } from './worker-group.js';

/** A `Kernel`, from `hookwright/simd`. */
interface PooledKernel {
  readonly flagged: Matches;
  run(): void;
}

/** Threads that run jobs and kernels on the columns of one world. */
export interface Pool {
  /** How many workers it started. The main thread works too. */
  readonly workers: number;
  /** Why it could start none, or null: 'NOT_ISOLATED' or 'PLAIN_MEMORY'. Jobs then run on the main thread. */
  readonly fallback: EcsError | null;
  /** Runs `job` on a query, an order or a list, and returns when all are done. Its commands are then in `world.commands`. */
  run(job: Job, which: Which): void;
  /** As `kernel.run()`, on all threads, and with the same results. */
  run(kernel: PooledKernel): void;
  /** Ends the workers. Resolves once none can write. */
  close(): Promise<void>;
}

class WorldPool implements Pool {
  workers = 0;
  fallback: EcsError | null = null;
  readonly #core: Core;
  readonly #jobs: JobDefinition[];
  readonly #bindings: JobBinding[];
  readonly #runners: Runner[];
  readonly #log = new CommandLog();
  readonly #split = new Split();
  readonly #merger: Merger;
  #group: WorkerGroup | null = null;
  #busy = false;
  #closed = false;

  constructor(core: Core, jobs: JobDefinition[]) {
    this.#core = core;
    this.#jobs = jobs;
    this.#bindings = jobs.map((job) => new JobBinding(core, job));
    this.#runners = this.#bindings.map(({ job, memory }) => {
      try {
        return new Runner(job, memory, this.#log);
      } catch (error) {
        throw jobFailed(job.name, 'in its setup', [rebuild(describe(error))]);
      }
    });
    this.#merger = new Merger(core, this.#log, this.#split);
  }

  static async start(core: Core, settings: Settings): Promise<Pool> {
    const pool = new WorldPool(core, jobDefinitionsOf(settings.jobs));
    if (settings.workers === 0) return pool;
    if (!canShare()) pool.fallback = notIsolated();
    else if (core.arena.mode === 'plain') pool.fallback = plainMemory();
    else pool.workers = settings.workers ?? Math.min((await coreCount()) - 1, MAX_WORKERS);
    if (pool.workers > 0) {
      pool.#group = new WorkerGroup(pool.#bindings, core, settings);
      await pool.#group.start(pool.workers);
    }
    return pool;
  }

  run(work: Job | PooledKernel, which?: Which): void {
    if (work instanceof Spreadable) this.#runKernel(work, which);
    else this.#runJob(jobDefinitionOf(work), which as Which);
  }

  #requireReady(): void {
    if (this.#busy) throwPoolBusy('run');
    if (this.#closed) throw poolClosed();
    if (this.#group?.fault) throw this.#group.fault;
  }

  #runKernel(kernel: Spreadable, which: unknown): void {
    if (kernel.core !== this.#core) throwBadArgument('The kernel', "one of this pool's world", kernel);
    if (which !== undefined)
      throwBadArgument('What follows a kernel in `run`', 'nothing, since it has its query', which);
    this.#requireReady();
    try {
      kernel.runOn(this.#group);
    } catch (error) {
      // As for a job: anything but a refusal may have left workers in the run.
      if (!(error instanceof EcsError)) void this.close();
      throw error;
    }
  }

  #runJob(job: JobDefinition, which: Which): void {
    const index = this.#jobs.indexOf(job);
    if (index < 0) throwUnknownJob(job.name);
    const live = which instanceof LiveQuery ? this.#core.queryOf(which) : null;
    this.#requireReady();
    const binding = this.#bindings[index];
    binding.prepare();
    const rows = live === null ? this.#core.slotsOf(which) : live.select();
    this.#busy = true;
    try {
      this.#runChunks(index, rows);
    } catch (error) {
      // The run itself has failed, as it does for want of stack, and workers may still be in it.
      this.#busy = false;
      void this.close();
      throw error;
    }
    this.#busy = false;
    binding.markChanged(rows);
    if (this.#group?.fault) {
      this.#merger.abandon(binding);
      throw this.#group.fault;
    }
    if (this.#log.length > 0 || this.#log.incomplete) this.#merger.merge(binding);
  }

  #runChunks(index: number, rows: Selection | SlotList): void {
    const split = this.#split;
    const runner = this.#runners[index];
    const isList = rows instanceof SlotList;
    split.plan(isList ? rows.count : rows.size, this.#jobs[index].chunkSize);
    const group = split.chunks > 1 ? this.#group : null;
    if (isList) group?.lists[index].copy(rows.slots, rows.count);
    else group?.lists[index].update(rows.words, this.#core.entities.topWord);
    split.slots = (group?.lists[index] ?? (isList ? rows : rows.matches())).slots;
    runner.begin(split.slots, split.matches, split.chunkSize);
    if (group === null) for (let chunk = 0; chunk < split.chunks; chunk++) runner.run(chunk);
    else group.run(index, split, runner, this.#log);
  }

  close(): Promise<void> {
    if (this.#busy) throwPoolBusy('close');
    this.#closed = true;
    return this.#group?.stop() ?? Promise.resolve();
  }
}

/** Resolves once every worker is ready. Where workers cannot share the world, it makes none: see `fallback`. */
export async function startPool(world: DeferredWorld, options: PoolOptions): Promise<Pool> {
  return WorldPool.start(coreOf(world), checkedOptions(options));
}
