import type { Commands } from '../../core/api/commands.js';
import type { Component, Part } from '../../core/api/component.js';
import type { Entity } from '../../core/api/entity.js';
import type { EventValue } from '../../core/api/event.js';
import { requireOwn, throwBadArgument } from '../../core/errors.js';
import type { Definition } from '../../core/schema/component.js';
import { entityFromNumber, entityToNumber, NO_ENTITY, requireEntity } from '../../core/schema/entity.js';
import type { EventDefinition } from '../../core/schema/event.js';
import { Layout } from '../../core/schema/layout.js';
import { eventValue } from '../../core/schema/value.js';
import { gather, type ValueStack } from '../../core/schema/value-stack.js';
import { type CommandLog, LogOp } from './command-log.js';
import { throwOutsideStep, throwUndeclared } from './errors.js';
import type { JobDefinition, Subject } from './job.js';

/** A function cannot cross threads, so there is no `run`. */
export type JobCommands = Omit<Commands, 'run'>;

const NO_SUBJECTS: readonly number[] = [];

export function indexIn(job: JobDefinition, subject: Subject): number {
  const index = job.subjects.indexOf(subject);
  if (index >= 0) return index;
  requireOwn(subject);
  throwUndeclared(job.name, subject.name);
}

/** A job's commands on one thread. All that could refuse one is checked here, so that a merge needs only memory. */
export class Recorder implements JobCommands {
  readonly #job: JobDefinition;
  readonly #log: CommandLog;
  readonly #root = new Layout();
  /** The subjects of each list that has been accepted. A backlink can be removed, but not inserted. */
  readonly #written = new Map<Layout, number[]>();
  readonly #removed = new Map<Layout, number[]>();
  /** For each subject, a list of it alone. */
  readonly #alone: number[][];

  constructor(job: JobDefinition, log: CommandLog) {
    this.#job = job;
    this.#log = log;
    this.#alone = job.subjects.map((_, index) => [index]);
  }

  spawn(...parts: Part[]): Entity {
    this.#write(LogOp.Spawn, NO_ENTITY, gather(this.#root, this.#open(NO_ENTITY), parts.length, ...parts));
    return entityFromNumber(~this.#log.spawns++);
  }

  insert(entity: Entity, ...parts: Part[]): void {
    this.#write(LogOp.Insert, entity, gather(this.#root, this.#open(entity), parts.length, ...parts));
  }

  insertIfNew(entity: Entity, ...parts: Part[]): void {
    this.#write(LogOp.InsertIfNew, entity, gather(this.#root, this.#open(entity), parts.length, ...parts));
  }

  remove(entity: Entity, ...components: Component[]): void {
    this.#open(entity);
    const layout = gather(this.#root, null, components.length, ...components);
    const subjects = this.#removed.get(layout) ?? this.#accept(this.#removed, layout);
    this.#log.close(LogOp.Remove, entityToNumber(entity), subjects);
  }

  despawn(entity: Entity): void {
    this.#open(entity);
    this.#log.close(LogOp.Despawn, entityToNumber(entity), NO_SUBJECTS);
  }

  trigger(event: EventValue, target: Entity = NO_ENTITY): void {
    const value = eventValue(event);
    const definition = value.event as EventDefinition;
    const subjects = this.#alone[indexIn(this.#job, definition)];
    this.#open(target).push(value, definition.numberCount, 0);
    this.#log.close(LogOp.Trigger, entityToNumber(target), subjects);
  }

  #open(target: Entity): ValueStack {
    const log = this.#log;
    if (log.chunk < 0) throwOutsideStep(this.#job.name);
    requireEntity(target);
    if (~entityToNumber(target) >= log.spawns) {
      throwBadArgument('An entity', 'from the world, or from a `spawn` in the same call of the step', target);
    }
    return log.open();
  }

  #write(entry: LogOp, target: Entity, layout: Layout): void {
    const subjects = this.#written.get(layout) ?? this.#accept(this.#written, layout);
    this.#log.close(entry, entityToNumber(target), subjects);
  }

  #accept(lists: Map<Layout, number[]>, layout: Layout): number[] {
    const subjects = layout.definitions().map((definition: Definition) => {
      if (definition.isFollowUp)
        throwBadArgument('A part in a job', 'a component or a value of one', definition.component);
      const index = indexIn(this.#job, definition);
      if (lists === this.#written) definition.requireInsertable([], 0);
      return index;
    });
    lists.set(layout, subjects);
    return subjects;
  }
}
