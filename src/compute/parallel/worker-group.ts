import type { EcsError } from '../../core/errors.js';
import type { Core } from '../../internal/core.js';
import { COUNTER_MASK } from '../../internal/data.js';
import { MatchList } from '../common/match-list.js';
import type { Compiled, Threads } from '../common/threads.js';
import type { CommandLog } from './command-log.js';
import { startFailed, textOf, workerDied, workerTimeout } from './errors.js';
import { every, mayBlock, requireWorker, type WorkerLike } from './host.js';
import type { JobBinding } from './job-binding.js';
import type { Settings } from './options.js';
import { ChunkPicker, Control, claimChunk, Limit, runChunk, Status } from './protocol.js';
import type { Runner } from './runner.js';
import { sharedArray } from './shared-array.js';
import { Split } from './split.js';
import { type Wait, waitAsleep, waitSpinning } from './wait.js';
import { WorkerHandle } from './worker-handle.js';

/** How often, per `timeout`, the main thread looks for an idle worker that no longer wakes. */
const CHECKS = 4;
/** A routine with no more chunks than this is done before a worker could help. */
const FEWEST_CHUNKS = 4;

/** A pool's workers. Losing one stops them all, for the job that hung or killed it would do the same to the next. */
export class WorkerGroup implements Threads {
  /** Why the group stopped, unless it was asked to. */
  fault: EcsError | null = null;
  /** By job. */
  readonly lists: MatchList[];
  private readonly workers: WorkerHandle[] = [];
  private readonly control = sharedArray(Int32Array, Control.Length);
  private readonly code: Uint8Array;
  private readonly declined = sharedArray(Uint8Array, Limit.Chunks);
  private readonly kernelSplit = new Split();
  private readonly taken = sharedArray(Int32Array, Limit.Chunks);
  private picker: ChunkPicker | null = null;
  private wait: Wait = waitSpinning;
  private stopping: Promise<void> | null = null;
  private cancelChecks: (() => void) | undefined;

  constructor(
    private readonly bindings: readonly JobBinding[],
    private readonly core: Core,
    private readonly settings: Settings,
  ) {
    this.lists = bindings.map(() => new MatchList(sharedArray(Int32Array, core.capacity)));
    this.code = sharedArray(Uint8Array, core.arena.wasm === null ? 0 : Limit.Code);
  }

  /** If one worker fails to start, none is left running. */
  async start(count: number): Promise<void> {
    const { bindings, workers, control, settings, code, declined, taken } = this;
    const jobs = bindings.map(({ job }) => job);
    const slots = this.lists.map((list) => list.slots);
    const shared = {
      control,
      jobs: bindings.map(({ memory }) => memory),
      slots,
      memory: this.core.arena.wasm,
      code,
      declined,
      taken,
      threads: count + 1,
    };
    this.picker = new ChunkPicker({ ...shared, thread: 0 });
    const died = (why: string, cause: unknown): void => this.fail(workerDied(`between runs: ${why}`, cause));
    const starts: Promise<void>[] = [];
    try {
      while (workers.length < count) {
        const worker = new WorkerHandle(() => this.construct());
        workers.push(worker);
        starts.push(worker.start(jobs, { ...shared, thread: workers.length }, settings.startTimeout, died));
      }
      await Promise.all(starts);
      if (this.fault !== null) throw this.fault;
    } catch (error) {
      // Not awaited: a worker that is stuck in the host's own code must not hold up the error.
      void this.stop();
      throw error;
    }
    if (mayBlock(workers[0].worker)) this.wait = waitAsleep;
    this.cancelChecks = every(settings.timeout / CHECKS, () => {
      if (workers.every((worker) => worker.countSilence(control[Control.Signal]) <= CHECKS)) return;
      this.fail(workerTimeout('between runs', settings.timeout));
    });
  }

  private construct(): WorkerLike {
    let made: WorkerLike;
    try {
      made = (this.settings.worker as () => WorkerLike)();
    } catch (error) {
      throw startFailed(`\`worker\` threw ${textOf(error)}`, error);
    }
    if (this.workers.some(({ worker }) => worker === made)) throw startFailed('`worker` must make a new one each time');
    return requireWorker(made);
  }

  /** Shares out a run, and adds the workers' logs to `log`. If a worker is lost, it sets `fault`. */
  run(job: number, split: Split, runner: Runner, log: CommandLog): void {
    const { control, workers } = this;
    this.announce(job, 0, split);
    let theirs = split.chunks;
    for (let chunk = claimChunk(control); chunk >= 0; chunk = claimChunk(control)) {
      runner.run(chunk);
      theirs--;
    }
    let whole = this.finished(theirs);
    for (let i = 0; whole && i < workers.length; i++) whole = this.collect(workers[i], log);
    if (!whole) this.lose(job, split);
  }

  /** If a worker is lost, it sets `fault` and throws it. */
  spread({ id, bytes, routines }: Compiled, index: number, from: number, to: number, chunkSize: number): void {
    const { control, kernelSplit: split } = this;
    const routine = routines[index];
    if (to - from <= FEWEST_CHUNKS * chunkSize || bytes.length > Limit.Code) {
      routine(from, to);
      return;
    }
    if (control[Control.Module] !== id) this.code.set(bytes);
    control[Control.Module] = id;
    control[Control.ModuleBytes] = bytes.length;
    split.plan(to - from, chunkSize);
    this.announce(~index, from, split);
    let theirs = split.chunks;
    for (; claimChunk(control) >= 0; theirs--) runChunk(control, routine, (this.picker as ChunkPicker).pick());
    if (!this.finished(theirs)) throw this.failRun('in a kernel, which may have done only some of its rows');
    if (control[Control.Declined] === 0) return;
    for (let chunk = 0; chunk < split.chunks; chunk++) if (this.declined[chunk]) runChunk(control, routine, chunk);
    this.declined.fill(0);
    control[Control.Declined] = 0;
  }

  private announce(job: number, from: number, split: Split): void {
    const { control } = this;
    control[Control.Run] = (control[Control.Run] + 1) & COUNTER_MASK;
    if (control[Control.Run] === 0) this.taken.fill(-1);
    control[Control.Job] = job;
    control[Control.From] = from;
    control[Control.To] = from + split.matches;
    control[Control.ChunkSize] = split.chunkSize;
    control[Control.Chunks] = split.chunks;
    control[Control.Done] = 0;
    Atomics.store(control, Control.Left, split.chunks);
    this.signal();
  }

  private signal(): void {
    const { control } = this;
    Atomics.store(control, Control.Signal, (control[Control.Signal] + 1) & COUNTER_MASK);
    Atomics.notify(control, Control.Signal);
  }

  private readonly anyExited = (): boolean => {
    for (let i = 0; i < this.workers.length; i++) if (this.workers[i].exited) return true;
    return false;
  };

  /** Whether `Done` reaches `count`. The timeout starts afresh with each step. */
  private finished(count: number): boolean {
    const { control } = this;
    for (let done = Atomics.load(control, Control.Done); done < count; done = Atomics.load(control, Control.Done)) {
      if (!this.wait(control, done, this.settings.timeout, this.anyExited)) return false;
    }
    return true;
  }

  /** A busy thread cannot be sent a larger buffer, so a log that outgrows the outbox comes through it in pages. */
  private collect({ status, outbox }: WorkerHandle, log: CommandLog): boolean {
    const length = status[Status.Recorded];
    status[Status.Recorded] = 0;
    if (length < 0) log.incomplete = true;
    for (let page = 0; page < length && !log.incomplete; page += Limit.Page) {
      if (page > 0) {
        this.control[Control.Done] = 0;
        Atomics.store(status, Status.Page, page);
        this.signal();
        if (!this.finished(1)) return false;
      }
      log.append(outbox, Math.min(Limit.Page, length - page));
    }
    return true;
  }

  private lose(job: number, split: Split): void {
    const unfinished = this.workers.map(({ chunk }) => chunk).filter((chunk) => chunk >= 0);
    const where = unfinished.sort((a, b) => a - b).map((chunk) => `, with ${split.describe(chunk)} unfinished`);
    this.failRun(`in job ${this.bindings[job].job.name}${where.join('')}. None of this run's commands is queued`);
  }

  private failRun(when: string): EcsError {
    const fault = this.anyExited() ? workerDied(when) : workerTimeout(when, this.settings.timeout);
    this.fail(fault);
    return fault;
  }

  private fail(fault: EcsError): void {
    // Not by `stopping`: Deno reports a worker's exit from inside `terminate`, before that is set.
    if (this.control[Control.Stopped] !== 0) return;
    this.fault = fault;
    void this.stop();
  }

  /** Resolves once no worker can write. */
  stop(): Promise<void> {
    if (this.stopping === null) {
      this.cancelChecks?.();
      Atomics.store(this.control, Control.Stopped, 1);
      this.signal();
      this.stopping = Promise.all(this.workers.map((worker) => worker.stop())).then(() => undefined);
    }
    return this.stopping;
  }
}
