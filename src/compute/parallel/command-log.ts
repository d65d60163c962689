import { ValueStack } from '../../core/schema/value-stack.js';
import { describe, type Thrown } from './errors.js';

export const enum LogOp {
  Spawn,
  Insert,
  InsertIfNew,
  Remove,
  Despawn,
  Trigger,
  /** The step threw. The values are the character codes of a `Thrown` as JSON. */
  Throw,
}

/** The cells that start a segment. Its entries follow. */
export const enum Segment {
  Chunk,
  /** Including these cells. */
  Length,
  Spawns,
  Header,
}

/** The cells that start an entry. Its values follow, and then the indexes of its subjects in the job. */
export const enum Head {
  LogOp,
  Target,
  Values,
  Subjects,
  Length,
}

/**
 * What one thread's chunks have queued or thrown in the present run, as a segment per chunk that did either. It is
 * private to the thread, so it can grow. Within a segment, the handle `~n` stands for that chunk's spawn number `n`.
 */
export class CommandLog {
  readonly stack = new ValueStack();
  /** Where the last whole entry ends. A refused call may have pushed more. */
  length = 0;
  /** Whether something could not be recorded, for want of memory. The run's commands are then given up. */
  incomplete = false;
  /** The chunk in progress, or -1. */
  chunk = -1;
  spawns = 0;
  private segment = 0;
  private entry = 0;

  get numbers(): Float64Array {
    return this.stack.values.numbers;
  }

  clear(): void {
    this.length = 0;
    this.incomplete = false;
  }

  beginChunk(chunk: number): void {
    this.chunk = chunk;
    this.spawns = 0;
    this.segment = this.length;
  }

  endChunk(): void {
    const { numbers, segment, length } = this;
    if (length > segment) {
      numbers[segment + Segment.Chunk] = this.chunk;
      numbers[segment + Segment.Length] = length - segment;
      numbers[segment + Segment.Spawns] = this.spawns;
    }
    this.chunk = -1;
  }

  /** The stack on which to push the next entry's values. */
  open(): ValueStack {
    const { stack, length } = this;
    this.entry = length === this.segment ? length + Segment.Header : length;
    stack.truncate(length, 0);
    while (stack.numberTop < this.entry + Head.Length) stack.pushNumber(0);
    return stack;
  }

  /** Records an entry with the values pushed since `open`. */
  close(entry: LogOp, target: number, subjects: readonly number[]): void {
    const { stack, entry: at } = this;
    const { numbers } = this;
    numbers[at + Head.LogOp] = entry;
    numbers[at + Head.Target] = target;
    numbers[at + Head.Values] = stack.numberTop - at - Head.Length;
    numbers[at + Head.Subjects] = subjects.length;
    for (let i = 0; i < subjects.length; i++) stack.pushNumber(subjects[i]);
    this.length = stack.numberTop;
  }

  recordThrow(error: unknown): void {
    const text = JSON.stringify(describe(error));
    if (!this.makeRoom(Segment.Header + Head.Length + text.length)) return;
    const stack = this.open();
    for (let i = 0; i < text.length; i++) stack.pushNumber(text.charCodeAt(i));
    this.close(LogOp.Throw, 0, []);
  }

  /** What the `Throw` entry at `at` holds. */
  thrownAt(at: number): Thrown {
    const from = at + Head.Length;
    const codes = this.numbers.subarray(from, from + this.numbers[at + Head.Values]);
    return JSON.parse(Array.from(codes, (code) => String.fromCharCode(code)).join(''));
  }

  /** Adds the first `count` numbers of a page of another thread's log. */
  append(page: Float64Array, count: number): void {
    if (!this.makeRoom(count)) return;
    const { numbers, length } = this;
    for (let i = 0; i < count; i++) numbers[length + i] = page[i];
    this.length = length + count;
  }

  /** Whether `count` more numbers fit. If they cannot be made to, the log is incomplete. */
  private makeRoom(count: number): boolean {
    try {
      if (this.length + count > this.numbers.length) this.stack.resize(2 * (this.length + count));
      return true;
    } catch {
      this.incomplete = true;
      return false;
    }
  }
}
