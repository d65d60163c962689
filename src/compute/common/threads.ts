import { Branded } from '../../core/errors.js';
import type { Core } from '../../internal/core.js';

/** Does the rows from one number up to another. Threads may do ranges that do not overlap at the same time. */
export type Routine = (from: number, to: number) => void;

/** A kernel's WebAssembly module, and its routines on the main thread. */
export interface Compiled {
  /** No other module of this program has it. */
  readonly id: number;
  /** @internal */
  readonly bytes: Uint8Array<ArrayBuffer>;
  readonly routines: readonly Routine[];
}

/** A pool, as a kernel sees it. */
export interface Threads {
  /** Runs a routine on a range, cut into chunks of at least `chunkSize`, and returns when all are done. */
  spread(compiled: Compiled, routine: number, from: number, to: number, chunkSize: number): void;
}

/** A kernel, as a pool sees it. */
export abstract class Spreadable extends Branded {
  abstract readonly core: Core;
  abstract runOn(threads: Threads | null): void;
}

/** @internal Null if the host will not compile: it has a content security policy, a limit on size, or no SIMD. */
export function instantiate(bytes: Uint8Array<ArrayBuffer>, memory: WebAssembly.Memory): Routine[] | null {
  try {
    const { exports } = new WebAssembly.Instance(new WebAssembly.Module(bytes), { env: { memory } });
    return Object.values(exports) as Routine[];
  } catch {
    return null;
  }
}
