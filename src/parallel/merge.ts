import type { Part } from '../api/component.js';
import type { EventValue } from '../api/event.js';
import type { Core } from '../internal/core.js';
import { resized } from '../internal/data.js';
import type { Definition } from '../schema/component.js';
import { entityFromNumber, entityToNumber } from '../schema/entity.js';
import type { EventDefinition } from '../schema/event.js';
import { Kind } from '../schema/fields.js';
import { Layout } from '../schema/layout.js';
import { Value } from '../schema/value.js';
import { type CommandLog, Head, LogOp, Segment } from './command-log.js';
import { jobFailed, rebuild, spawnsRefused } from './errors.js';
import type { Subject } from './job.js';
import type { JobBinding } from './job-binding.js';
import { Limit } from './protocol.js';
import type { Split } from './split.js';

/** Queues the commands of a run on the world, in the order of their chunks, just as one loop would have. */
export class Merger {
  /** Per chunk, where its segment starts, or -1. */
  private readonly segments = new Int32Array(Limit.Chunks);
  /** The handles of the present chunk's spawns so far. */
  private spawned: Int32Array = new Int32Array(64);
  private spawns = 0;
  private readonly root = new Layout();
  /** A window on the log, which `commands` takes as a part or an event. */
  private readonly value = new Value(new Float64Array(0), 0, []);

  constructor(
    private readonly core: Core,
    private readonly log: CommandLog,
    private readonly split: Split,
  ) {}

  /** The log holds the segments of every thread. Throws, once all are queued, if a chunk did or the spawns do not fit. */
  merge(binding: JobBinding): void {
    const { segments, split, log, core } = this;
    const { numbers } = log;
    const { job } = binding;
    const { spare } = core.entities;
    const wanted = this.findSegments();
    let errors: Error[] | null = null;
    let firstFailed = 0;
    for (let chunk = 0; chunk < split.chunks; chunk++) {
      const start = segments[chunk];
      if (start < 0) continue;
      const end = start + (numbers[start + Segment.Length] | 0);
      this.spawns = 0;
      for (let at = start + Segment.Header; at < end; ) {
        if (numbers[at + Head.LogOp] !== LogOp.Throw) this.queue(job.subjects, at, wanted <= spare);
        else {
          if (errors === null) firstFailed = chunk;
          errors ??= [];
          errors.push(rebuild(log.thrownAt(at)));
        }
        at += Head.Length + (numbers[at + Head.Values] | 0) + (numbers[at + Head.Subjects] | 0);
      }
      if (numbers[start + Segment.Spawns] > 0) this.resolveColumns(binding, chunk * split.chunkSize, split.end(chunk));
    }
    const refusal = wanted > spare ? spawnsRefused(job.name, wanted, spare, core.capacity) : null;
    if (errors === null && refusal === null) return;
    if (errors === null) throw refusal;
    throw jobFailed(job.name, `in ${split.describe(firstFailed)}`, refusal ? [...errors, refusal] : errors);
  }

  /** For a run whose commands cannot be had: its spawns never happen, so no column may name one. */
  abandon(binding: JobBinding): void {
    this.spawns = 0;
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
      if (this.spawns === this.spawned.length) this.spawned = resized(this.spawned, 2 * this.spawns);
      this.spawned[this.spawns++] = entityToNumber(commands.spawn(part));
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
      if (fields[i].type.kind !== Kind.Entity) continue;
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
    return ~handle < this.spawns ? this.spawned[~handle] : 0;
  }
}
