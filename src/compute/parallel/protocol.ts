import type { Cells } from '../common/cells.js';
import type { Routine } from '../common/threads.js';
import type { Thrown } from './errors.js';
import type { Signature } from './signature.js';

/**
 * The cells of a pool's `control` array. Those that different threads write are a cache line or more apart.
 *
 * The main thread describes a run, and then stores its number of chunks in `Left`. Whoever takes a positive number from
 * `Left` owns a chunk of the present run, which cannot end before that chunk does. So a worker reads the description
 * only after its claim, and one that wakes late, or never, holds nobody up.
 */
export const enum Control {
  /** Idle workers sleep on this. It moves whenever there is something for them to look at. */
  Signal = 0,
  Stopped,
  /** Tells one run from the last. */
  Run,
  /** The index of a job, or the complement of that of a kernel's routine. */
  Job,
  /** The range to cut into chunks. A job's starts at 0. */
  From,
  To,
  ChunkSize,
  Chunks,
  /** The id of the kernel's module, which is in `Start.code`, and its length. */
  Module,
  ModuleBytes,
  /** Set if any cell of `Start.declined` is. */
  Declined,
  Left = 32,
  /** How many chunks, or requests for a page, the workers have finished. */
  Done = 64,
  Length = 96,
}

/** The cells of one worker's `status` array. */
export const enum Status {
  /** The last `Signal` that it woke for. */
  Seen,
  /** One more than the chunk that it is in, or 0. */
  Chunk,
  /** The length of its log in this run, or -1 if that is incomplete. */
  Recorded,
  /** If not 0, the main thread wants the page of the log that starts here. */
  Page,
  Exited,
  Length = 32,
}

export const enum Limit {
  Chunks = 512,
  /** The numbers in an outbox. A longer log is handed over a page at a time. */
  Page = 1 << 16,
  /** How often a worker looks for news before it sleeps: some tens of microseconds. */
  Spins = 4096,
  /** The same after a kernel, whose passes have work for one thread between them. */
  KernelSpins = 4 * Spins,
  /** The bytes of a kernel's module. Every engine compiles this much synchronously in a worker. */
  Code = 1 << 23,
}

/** What a job sees of one world. */
export interface JobMemory {
  readonly name: string;
  /** By the keys of `reads` and `writes`: columns by field name, or a resource's array. */
  readonly data: Record<string, object>;
  /** The same for resources that hold a grid. */
  readonly grids: Record<string, Cells>;
  /** For each of the job's subjects, a bit per slot that has it. Null for an event. */
  readonly members: (Int32Array | null)[];
  readonly params: Float64Array;
  readonly handles: Int32Array;
  readonly slotMask: number;
}

export interface Start {
  readonly hookwright: 'start';
  readonly control: Int32Array;
  readonly status: Int32Array;
  readonly outbox: Float64Array;
  readonly jobs: JobMemory[];
  /** Per job, the slots that it is run on. */
  readonly slots: Int32Array[];
  /** @internal The world's, if it is wasm memory. */
  readonly memory: WebAssembly.Memory | null;
  readonly code: Uint8Array;
  /** By chunk of a kernel, the last run in which a thread took it. */
  readonly taken: Int32Array;
  /** This worker's number, from 1, and how many threads there are with the main one. */
  readonly thread: number;
  readonly threads: number;
  /** Set for each chunk of a kernel that a worker could not compile. The main thread then runs it. */
  readonly declined: Uint8Array;
}

/** The worker speaks first, because a page drops messages that come before a worker listens. */
export type Reply =
  | { readonly hookwright: 'serving'; readonly jobs: Map<string, Signature> }
  | { readonly hookwright: 'ready' }
  | { readonly hookwright: 'failed'; readonly job: string; readonly thrown: Thrown };

/** The next chunk of the present run, or -1. Each thread gets its chunks in ascending order. */
export function claimChunk(control: Int32Array): number {
  const left = Atomics.sub(control, Control.Left, 1);
  return left > 0 ? control[Control.Chunks] - left : -1;
}

/**
 * Which chunk of a kernel to do, for a thread that has claimed one. Each thread starts from a part of its own, so that
 * from kernel to kernel the same rows stay in the same core's cache, and then helps with the others' from their ends.
 */
export class ChunkPicker {
  private run = -1;
  private tried = 0;

  constructor(private readonly shared: Pick<Start, 'control' | 'taken' | 'thread' | 'threads'>) {}

  pick(): number {
    const { control, taken, thread, threads } = this.shared;
    const run = control[Control.Run];
    const chunks = control[Control.Chunks];
    const first = (Math.imul(thread, chunks) / threads) | 0;
    const own = ((Math.imul(thread + 1, chunks) / threads) | 0) - first;
    if (this.run !== run) this.tried = 0;
    this.run = run;
    for (;;) {
      const turn = this.tried++;
      const chunk = turn < own ? first + turn : (first + chunks - 1 - (turn - own)) % chunks;
      if (Atomics.exchange(taken, chunk, run) !== run) return chunk;
    }
  }
}

/** Does one chunk of the present run, which is a kernel's. */
export function runChunk(control: Int32Array, routine: Routine, chunk: number): void {
  const from = control[Control.From] + chunk * control[Control.ChunkSize];
  routine(from, Math.min(from + control[Control.ChunkSize], control[Control.To]));
}
