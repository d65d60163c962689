import type { Entity } from '../core/api/entity.js';
import type { EntityContext, HookContext } from '../core/api/hooks.js';
import { EcsError } from '../core/errors.js';
import { NO_ENTITY } from '../core/schema/entity.js';
import type { Core } from '../internal/core.js';
import { Time } from '../internal/data.js';
import { type Callback, setTracer, type Tracer, tracerOf } from '../internal/tracing.js';
import { Cause } from './cause.js';
import { wrapDirectCalls } from './direct-calls.js';
import { Stopwatch } from './stopwatch.js';
import { callCause, commandCause } from './subjects.js';

export interface Sink {
  /** Everything but systems, which are met only as ancestors, and batches. */
  hear?(cause: Cause): void;
  /** A batch, which does not name its entities, is about to run. The result is called once it has. */
  hearBatch?(cause: Cause): () => void;
  /** A system, with the flush of its commands, has taken this long. */
  time?(system: string, milliseconds: number): void;
}

/** Any other call is a batch. */
const ON_ONE_ENTITY = ['spawn', 'insert', 'insertIfNew', 'remove', 'despawn', 'trigger'];

/** The one `Tracer` of a world, there while it has any sink. It works out the cause of each thing that happens. */
class CauseTracer implements Tracer {
  sinks: readonly Sink[] = [];
  /** What is running now, innermost last. A command leaves it before those that it queued are applied. */
  private readonly running: (Cause | null)[] = [];
  /** By index in the command buffer. */
  private readonly queuedBy: (Cause | null)[] = [];
  private readonly stopwatch = new Stopwatch((system, milliseconds) => {
    for (const sink of this.sinks) sink.time?.(system, milliseconds);
  });
  readonly unwrap: () => void;

  constructor(private readonly core: Core) {
    this.unwrap = wrapDirectCalls(core.world, (name, args, proceed) => this.directCall(name, args, proceed));
  }

  enter(callback: Callback, context: EntityContext): void {
    const { role, system } = callback;
    const parent = this.catchUp();
    if (system !== undefined) {
      this.stopwatch.start(callback, this.running.length);
      this.enterSystem(role, parent);
      return;
    }
    // The call has not returned its handle yet, but a hook may want to print it.
    if (parent?.action === 'world.spawn') parent.entity = context.entity;
    const { component } = context as Partial<HookContext>;
    const cause = new Cause(parent, role, context.entity, component ? [component.name] : []);
    this.running.push(cause);
    this.tell(cause);
  }

  enterCommand(index: number): void {
    this.catchUp();
    const cause = commandCause(this.core, index, this.queuedBy[index]);
    this.queuedBy[index] = null;
    this.running.push(cause);
    if (cause !== null) this.tell(cause);
  }

  leave(): void {
    this.catchUp();
    this.running.pop();
    this.stopwatch.left(this.running.length, this.core.hasWaitingCommands);
  }

  drained(): void {
    this.catchUp();
    this.stopwatch.stop(this.running.length);
  }

  /** Puts the commands queued since the last event down to what is running, and returns that. */
  private catchUp(): Cause | null {
    const { queuedBy } = this;
    const length = this.core.commandMark;
    const current = this.running.at(-1) ?? null;
    if (queuedBy.length > length) queuedBy.length = length;
    while (queuedBy.length < length) queuedBy.push(current);
    return current;
  }

  private enterSystem(role: string, parent: Cause | null): void {
    const { world } = this.core;
    const frame = world.hasResource(Time) ? `frame ${world.resource(Time).frame}: ` : '';
    this.running.push(new Cause(parent, frame + role, NO_ENTITY, []));
  }

  directCall<T>(name: string, args: unknown[], proceed: () => T): T {
    if (this.sinks.length === 0) return proceed();
    const cause = callCause(this.core, name, args, this.catchUp());
    const isSpawn = name === 'spawn';
    const isBatch = !ON_ONE_ENTITY.includes(name);
    const endings = isBatch ? this.sinks.map((sink) => sink.hearBatch?.(cause)) : [];
    if (!isSpawn && !isBatch) this.tell(cause);
    this.running.push(cause);
    try {
      const result = proceed();
      if (isSpawn) cause.entity = result as Entity;
      return result;
    } catch (error) {
      cause.note = error instanceof EcsError ? `threw ${error.code}` : 'threw';
      throw error;
    } finally {
      this.leave();
      if (isSpawn) this.tell(cause);
      for (const end of endings) end?.();
    }
  }

  private tell(cause: Cause): void {
    for (const sink of this.sinks) sink.hear?.(cause);
  }
}

/** Has `sink` hear a world until the result is called. The last sink to go leaves the world with no tracer. */
export function listen(core: Core, sink: Sink): () => void {
  const present = tracerOf(core);
  const tracer = present instanceof CauseTracer ? present : new CauseTracer(core);
  setTracer(core, tracer);
  tracer.sinks = [...tracer.sinks, sink];
  return () => {
    if (!tracer.sinks.includes(sink)) return;
    tracer.sinks = tracer.sinks.filter((other) => other !== sink);
    if (tracer.sinks.length > 0) return;
    setTracer(core, null);
    tracer.unwrap();
  };
}
