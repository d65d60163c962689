import type { EcsError } from '../errors.js';
import type { WorldState } from '../lifecycle/state.js';
import { liveQueryOf, type Query } from '../query/query.js';
import type { Selection } from '../query/selection.js';
import type { DeferredWorld } from '../world/deferred-world.js';
import { stateOf } from '../world/world.js';
import { Binding } from './binding.js';
import { Crew } from './crew.js';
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
import { Merger } from './merge.js';
import { checkedOptions, MAX_WORKERS, type PoolOptions, type Settings } from './options.js';
import { Runner } from './runner.js';
import { canShare } from './shared-array.js';
import { Split } from './split.js';
import { Tape } from './tape.js';

/** Threads that run jobs on the columns of one world. */
export interface Pool {
  /** How many workers it started. The main thread works too. */
  readonly workers: number;
  /** Why it could start none, or null: 'NOT_ISOLATED' or 'PLAIN_MEMORY'. Jobs then run on the main thread. */
  readonly fallback: EcsError | null;
  /** Runs `job` on every match, and returns when all are done. Its commands are then waiting in `world.commands`. */
  run(job: Job, query: Query): void;
  /** Ends the workers. Resolves once none can write. */
  close(): Promise<void>;
}

class WorldPool implements Pool {
  workers = 0;
  fallback: EcsError | null = null;
  readonly #state: WorldState;
  readonly #jobs: JobDefinition[];
  readonly #bindings: Binding[];
  readonly #runners: Runner[];
  readonly #tape = new Tape();
  readonly #split = new Split();
  readonly #merger: Merger;
  #crew: Crew | null = null;
  #busy = false;
  #closed = false;

  constructor(state: WorldState, jobs: JobDefinition[]) {
    this.#state = state;
    this.#jobs = jobs;
    this.#bindings = jobs.map((job) => new Binding(state, job));
    this.#runners = this.#bindings.map(({ job, memory }) => {
      try {
        return new Runner(job, memory, this.#tape);
      } catch (error) {
        throw jobFailed(job.name, 'in its setup', [rebuild(describe(error))]);
      }
    });
    this.#merger = new Merger(state, this.#tape, this.#split);
  }

  static async start(state: WorldState, settings: Settings): Promise<Pool> {
    const pool = new WorldPool(state, jobDefinitionsOf(settings.jobs));
    if (settings.workers === 0) return pool;
    if (!canShare()) pool.fallback = notIsolated();
    else if (state.arena.mode === 'plain') pool.fallback = plainMemory();
    else pool.workers = settings.workers ?? Math.min((await coreCount()) - 1, MAX_WORKERS);
    if (pool.workers > 0) {
      pool.#crew = new Crew(pool.#bindings, state.capacity, settings);
      await pool.#crew.start(pool.workers);
    }
    return pool;
  }

  run(job: Job, query: Query): void {
    const index = this.#jobs.indexOf(jobDefinitionOf(job));
    if (index < 0) throwUnknownJob(job.name);
    const live = liveQueryOf(query, this.#state);
    if (this.#busy) throwPoolBusy('run');
    if (this.#closed) throw poolClosed();
    if (this.#crew?.fault) throw this.#crew.fault;
    const binding = this.#bindings[index];
    binding.prepare();
    const selection = live.select();
    this.#busy = true;
    try {
      this.#runChunks(index, selection);
    } catch (error) {
      // The run itself has failed, for want of memory or of stack, and workers may still be in it.
      this.#busy = false;
      void this.close();
      throw error;
    }
    this.#busy = false;
    binding.markChanged(selection);
    if (this.#crew?.fault) {
      this.#merger.abandon(binding);
      throw this.#crew.fault;
    }
    if (this.#tape.length > 0) this.#merger.merge(binding);
  }

  #runChunks(index: number, selection: Selection): void {
    const split = this.#split;
    const runner = this.#runners[index];
    split.plan(selection.size, this.#jobs[index].chunkSize);
    const crew = split.chunks > 1 ? this.#crew : null;
    crew?.lists[index].update(selection.words, this.#state.entities.topWord);
    split.slots = crew === null ? selection.matches().slots : crew.lists[index].slots;
    runner.begin(split.slots, split.matches, split.chunkSize);
    if (crew === null) for (let chunk = 0; chunk < split.chunks; chunk++) runner.run(chunk);
    else crew.run(index, split, runner, this.#tape);
  }

  close(): Promise<void> {
    if (this.#busy) throwPoolBusy('close');
    this.#closed = true;
    return this.#crew?.stop() ?? Promise.resolve();
  }
}

/** Resolves once every worker is ready. Where workers cannot share the world, it makes none: see `fallback`. */
export async function startPool(world: DeferredWorld, options: PoolOptions): Promise<Pool> {
  return WorldPool.start(stateOf(world), checkedOptions(options));
}
