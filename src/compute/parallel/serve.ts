import { instantiate, type Routine } from '../common/threads.js';
import { CommandLog } from './command-log.js';
import { describe } from './errors.js';
import { onMessage, onOwnExit, parentPort } from './host.js';
import { type Job, type JobDefinition, jobDefinitionsOf } from './job.js';
import { ChunkPicker, Control, claimChunk, Limit, type Reply, runChunk, type Start, Status } from './protocol.js';
import { Runner } from './runner.js';
import { signatureOf } from './signature.js';

/** A worker never hears that a kernel has been dropped, so it forgets them all when it has this many. */
const MOST_MODULES = 1024;

/** A worker's side of a pool. */
class Server {
  readonly log = new CommandLog();
  readonly runners: Runner[] = [];
  private run = -1;
  /** Kernels by id. Null for one that this worker may not compile. */
  private readonly modules = new Map<number, Routine[] | null>();

  private readonly picker: ChunkPicker;

  constructor(private readonly shared: Start) {
    this.picker = new ChunkPicker(shared);
  }

  /** Returns only when the pool stops. */
  loop(): void {
    const { control, status } = this.shared;
    for (;;) {
      const signal = Atomics.load(control, Control.Signal);
      if (Atomics.load(control, Control.Stopped) !== 0) return;
      Atomics.store(status, Status.Seen, signal);
      const page = Atomics.exchange(status, Status.Page, 0);
      if (page !== 0) {
        this.copyOut(page, page);
        this.done();
      }
      for (let chunk = claimChunk(control); chunk >= 0; chunk = claimChunk(control)) this.work(chunk);
      // Jobs often come back to back, and waking costs more than this.
      const spins = control[Control.Job] < 0 ? Limit.KernelSpins : Limit.Spins;
      for (let spin = 0; spin < spins && Atomics.load(control, Control.Signal) === signal; ) spin++;
      Atomics.wait(control, Control.Signal, signal);
    }
  }

  private work(chunk: number): void {
    const { control, status } = this.shared;
    const job = control[Control.Job];
    Atomics.store(status, Status.Chunk, chunk + 1);
    // A worker that stalled just after its claim may find that the pool has given up on it.
    if (Atomics.load(control, Control.Stopped) === 0) {
      if (job < 0) this.runKernel(~job, this.picker.pick());
      else this.runJob(job, chunk);
    }
    status[Status.Chunk] = 0;
    this.done();
  }

  private runJob(job: number, chunk: number): void {
    const { control, status, slots } = this.shared;
    const runner = this.runners[job];
    if (this.run !== control[Control.Run]) runner.begin(slots[job], control[Control.To], control[Control.ChunkSize]);
    this.run = control[Control.Run];
    const before = this.log.length;
    runner.run(chunk);
    this.copyOut(0, before);
    status[Status.Recorded] = this.log.incomplete ? -1 : this.log.length;
  }

  private runKernel(routine: number, chunk: number): void {
    const { control, declined, code, memory } = this.shared;
    const { modules } = this;
    let routines = modules.get(control[Control.Module]);
    if (routines === undefined) {
      if (modules.size === MOST_MODULES) modules.clear();
      routines = instantiate(code.slice(0, control[Control.ModuleBytes]), memory as WebAssembly.Memory);
      modules.set(control[Control.Module], routines);
    }
    if (routines === null) declined[chunk] = control[Control.Declined] = 1;
    else runChunk(control, routines[routine], chunk);
  }

  /** Fills the outbox with the page of the log that starts at `page`. What lies before `from` is there already. */
  private copyOut(page: number, from: number): void {
    const { outbox } = this.shared;
    const { numbers, length } = this.log;
    for (let at = from, end = Math.min(length, page + Limit.Page); at < end; at++) outbox[at - page] = numbers[at];
  }

  private done(): void {
    const { control } = this.shared;
    Atomics.add(control, Control.Done, 1);
    // While chunks are left, the main thread is at work and not waiting.
    if (Atomics.load(control, Control.Left) <= 0) Atomics.notify(control, Control.Done);
  }
}

function start(jobs: JobDefinition[], shared: Start, reply: (message: Reply) => void): void {
  const server = new Server(shared);
  for (const memory of shared.jobs) {
    try {
      server.runners.push(
        new Runner(jobs.find(({ name }) => name === memory.name) as JobDefinition, memory, server.log),
      );
    } catch (error) {
      reply({ hookwright: 'failed', job: memory.name, thrown: describe(error) });
      return;
    }
  }
  const exited = (): void => {
    Atomics.store(shared.status, Status.Exited, 1);
    Atomics.notify(shared.control, Control.Done);
  };
  onOwnExit(exited);
  reply({ hookwright: 'ready' });
  try {
    server.loop();
  } finally {
    exited();
  }
}

/** Gives this worker to the pool that made it. Once that has started, the thread runs these jobs, and kernels. */
export function serve(jobs: readonly Job[]): Promise<void> {
  const definitions = jobDefinitionsOf(jobs);
  return parentPort().then((port) => {
    const reply = (message: Reply): void => port.postMessage(message);
    onMessage<Start>(port, (shared) => start(definitions, shared, reply));
    reply({ hookwright: 'serving', jobs: new Map(definitions.map((job) => [job.name, signatureOf(job)])) });
  });
}
