import type { Part } from '../../core/api/component.js';
import type { EventValue } from '../../core/api/event.js';
import { allocate, type EcsError } from '../../core/errors.js';
import type { Definition } from '../../core/schema/component.js';
import { entityFromNumber, entityToNumber } from '../../core/schema/entity.js';
import type { EventDefinition } from '../../core/schema/event.js';
import { Layout } from '../../core/schema/layout.js';
import { Value } from '../../core/schema/value.js';
import type { Core } from '../../internal/core.js';
import { type CommandLog, Head, LogOp, Segment } from './command-log.js';
import { commandsLost, jobFailed, rebuild, spawnsRefused } from './errors.js';
import type { Subject } from './job.js';
import type { JobBinding } from './job-binding.js';
import { Limit } from './protocol.js';
import type { Split } from './split.js';

/** What a run's chunks threw, and the first of them that did. */
interface Failure {
  readonly chunk: number;
  readonly errors: Error[];
}

/** Queues the commands of a run on the world, in the order of their chunks, just as one loop would have. */
export class Merger {
  /** Per chunk, where its segment starts, or -1. */
  private readonly segments: Int32Array = allocate(Int32Array, Limit.Chunks);
  /** The handles of the run's spawns. Those of the present chunk are from `firstSpawn` up to `spawnEnd`. */
  private spawned: Int32Array = allocate(Int32Array, 64);
  private firstSpawn = 0;
  private spawnEnd = 0;
  private readonly root = new Layout();
  /** A window on the log, which `commands` takes as a part or an event. */
  private readonly value = new Value(allocate(Float64Array, 0), 0, []);

  constructor(
    private readonly core: Core,
    private readonly log: CommandLog,
    private readonly split: Split,
  ) {}

  /**
   * The log holds the segments of every thread. Throws, once all are queued, if a chunk did or the spawns do not fit.
   * If memory runs out, it queues none.
   */
  merge(binding: JobBinding): void {
    const { log, core } = this;
    const { name, subjects } = binding.job;
    const { spare } = core.entities;
    const mark = core.commandMark;
    // An incomplete log may end in the middle of a segment.
    const wanted = log.incomplete ? 0 : this.findSegments();
    let failure: Failure | null;
    try {
      if (log.incomplete) throw commandsLost(name);
      if (wanted <= spare && wanted > this.spawned.length) this.spawned = allocate(Int32Array, 2 * wanted);
      failure = this.queueAll(subjects, wanted <= spare);
    } catch (error) {
      core.discardCommands(mark);
      this.abandon(binding);
      throw (error as EcsError).code === 'OUT_OF_MEMORY' ? commandsLost(name) : error;
    }
    const refusal = wanted > spare ? spawnsRefused(name, wanted, spare, core.capacity) : null;
    if (refusal === null) this.resolveStandIns(binding);
    else this.abandon(binding);
    if (failure === null && refusal === null) return;
    if (failure === null) throw refusal;
    const { chunk, errors } = failure;
    throw jobFailed(name, `in ${this.split.describe(chunk)}`, refusal ? [...errors, refusal] : errors);
  }

  private queueAll(subjects: Subject[], spawning: boolean): Failure | null {
    const { segments, split, log } = this;
    const { numbers } = log;
    let failure: Failure | null = null;
    this.spawnEnd = 0;
    for (let chunk = 0; chunk < split.chunks; chunk++) {
      const start = segments[chunk];
      if (start < 0) continue;
      const end = start + (numbers[start + Segment.Length] | 0);
      this.firstSpawn = this.spawnEnd;
      for (let at = start + Segment.Header; at < end; ) {
        if (numbers[at + Head.LogOp] !== LogOp.Throw) this.queue(subjects, at, spawning);
        else {
          failure ??= { chunk, errors: [] };
          failure.errors.push(rebuild(log.thrownAt(at)));
        }
        at += Head.Length + (numbers[at + Head.Values] | 0) + (numbers[at + Head.Subjects] | 0);
      }
    }
    return failure;
  }

  /** Puts the real handles in the columns. It comes last, since only then is it sure that the spawns will happen. */
  private resolveStandIns(binding: JobBinding): void {
    const { segments, split } = this;
    const { numbers } = this.log;
    this.spawnEnd = 0;
    for (let chunk = 0; chunk < split.chunks; chunk++) {
      const spawns = segments[chunk] < 0 ? 0 : numbers[segments[chunk] + Segment.Spawns] | 0;
      this.firstSpawn = this.spawnEnd;
      this.spawnEnd += spawns;
      if (spawns > 0) this.resolveColumns(binding, chunk * split.chunkSize, split.end(chunk));
    }
  }

  /** For a run whose commands cannot be had: its spawns never happen, so no column may name one. */
  abandon(binding: JobBinding): void {
    this.firstSpawn = this.spawnEnd = 0;
    this.resolveColumns(binding, 0, this.split.matches);
  }

  /** Fills `segments`, and returns how many spawns they have. */
  private findSegments(): number {
    const { numbers, length } = this.log;
    let spawns = 0;
    for (let chunk = 0; chunk < this.split.chunks; chunk++) this.segments[chunk] = -1;
    for (let at = 0; at < length; at += numbers[at + Segment.Length] | 0) {
      this.segments[numbers[at + Segment.Chunk] | 0] = at;
      spawns += numbers[at + Segment.Spawns] | 0;
    }
    return spawns;
  }

  private queue(subjects: Subject[], at: number, spawning: boolean): void {
    const { core, value } = this;
    const { commands } = core.world;
    const entry: LogOp = this.log.numbers[at + Head.LogOp] | 0;
    const given = this.log.numbers[at + Head.Target] | 0;
    if (!spawning && (entry === LogOp.Spawn || given < 0)) return;
    const target = entityFromNumber(this.resolve(given));
    const part = this.load(subjects, at, entry) as unknown as Part & EventValue;
    if (entry === LogOp.Spawn) {
      this.spawned[this.spawnEnd++] = entityToNumber(commands.spawn(part));
    } else if (entry === LogOp.Insert) commands.insert(target, part);
    else if (entry === LogOp.InsertIfNew) commands.insertIfNew(target, part);
    else if (entry === LogOp.Despawn) commands.despawn(target);
    else if (entry === LogOp.Trigger) commands.trigger(part, target);
    else core.queueRemove(target, value.layout as Layout);
  }

  /** Points `value` at the entry's values, with this thread's definitions and with real handles. */
  private load(subjects: Subject[], at: number, entry: LogOp): Value {
    const { value } = this;
    const { numbers } = this.log;
    const first = at + Head.Length + (numbers[at + Head.Values] | 0);
    const end = first + (numbers[at + Head.Subjects] | 0);
    let layout = this.root;
    let row = at + Head.Length;
    value.numbers = numbers;
    value.at = row;
    for (let i = first; i < end; i++) {
      const subject = subjects[numbers[i] | 0];
      if (entry === LogOp.Trigger) value.event = subject as EventDefinition;
      else layout = layout.join((subject as Definition).layout);
      if (entry !== LogOp.Remove) this.resolveRow(subject, row);
      row += subject.numberCount;
    }
    value.layout = layout;
    return value;
  }

  private resolveRow({ fields }: Subject, row: number): void {
    const { numbers } = this.log;
    for (let i = 0; i < fields.length; i++) {
      if (!fields[i].type.isEntity) continue;
      const at = row + fields[i].at;
      numbers[at] = this.resolve(numbers[at] | 0);
    }
  }

  private resolveColumns({ entityColumns }: JobBinding, from: number, to: number): void {
    const { slots } = this.split;
    for (let i = 0; i < entityColumns.length; i++) {
      const column = entityColumns[i];
      for (let k = from; k < to; k++) if (column[slots[k]] < 0) column[slots[k]] = this.resolve(column[slots[k]]);
    }
  }

  /** The handle that a job's handle stands for: 0 for a spawn that did not happen. */
  private resolve(handle: number): number {
    if (handle >= 0) return handle;
    return ~handle < this.spawnEnd - this.firstSpawn ? this.spawned[this.firstSpawn + ~handle] : 0;
  }
}
