import type { Commands } from '../commands/commands.js';
import { throwBadArgument } from '../errors.js';
import type { Component, Definition, Part } from '../schema/component.js';
import { type Entity, entityFromNumber, entityToNumber, NO_ENTITY } from '../schema/entity.js';
import type { EventDefinition, EventValue } from '../schema/event.js';
import type { Layout } from '../schema/layout.js';
import { eventValue } from '../schema/value.js';
import { gather, type ValueStack } from '../schema/value-stack.js';
import { requireEntity } from '../storage/entities.js';
import { throwOutsideStep, throwUndeclared } from './errors.js';
import type { JobDefinition, Subject } from './job.js';
import { Entry, type Tape } from './tape.js';

/** A function cannot cross threads, so there is no `run`. */
export type JobCommands = Omit<Commands, 'run'>;

const NO_SUBJECTS: readonly number[] = [];

export function indexIn(job: JobDefinition, subject: Subject): number {
  const index = job.subjects.indexOf(subject);
  if (index < 0) throwUndeclared(job.name, subject.name);
  return index;
}

/** A job's commands on one thread. All that could refuse one is checked here, so that a merge never stops halfway. */
export class Recorder implements JobCommands {
  readonly #job: JobDefinition;
  readonly #tape: Tape;
  /** The subjects of each list that has been accepted. A backlink can be removed, but not inserted. */
  readonly #written = new Map<Layout, number[]>();
  readonly #removed = new Map<Layout, number[]>();
  /** For each subject, a list of it alone. */
  readonly #alone: number[][];

  constructor(job: JobDefinition, tape: Tape) {
    this.#job = job;
    this.#tape = tape;
    this.#alone = job.subjects.map((_, index) => [index]);
  }

  spawn(...parts: Part[]): Entity {
    this.#write(Entry.Spawn, NO_ENTITY, gather(this.#open(NO_ENTITY), parts.length, ...parts));
    return entityFromNumber(~this.#tape.spawns++);
  }

  insert(entity: Entity, ...parts: Part[]): void {
    this.#write(Entry.Insert, entity, gather(this.#open(entity), parts.length, ...parts));
  }

  insertIfNew(entity: Entity, ...parts: Part[]): void {
    this.#write(Entry.InsertIfNew, entity, gather(this.#open(entity), parts.length, ...parts));
  }

  remove(entity: Entity, ...components: Component[]): void {
    this.#open(entity);
    const layout = gather(null, components.length, ...components);
    const subjects = this.#removed.get(layout) ?? this.#accept(this.#removed, layout);
    this.#tape.close(Entry.Remove, entityToNumber(entity), subjects);
  }

  despawn(entity: Entity): void {
    this.#open(entity);
    this.#tape.close(Entry.Despawn, entityToNumber(entity), NO_SUBJECTS);
  }

  trigger(event: EventValue, target: Entity = NO_ENTITY): void {
    const value = eventValue(event);
    const definition = value.event as EventDefinition;
    const subjects = this.#alone[indexIn(this.#job, definition)];
    this.#open(target).push(value, definition.numberCount, 0);
    this.#tape.close(Entry.Trigger, entityToNumber(target), subjects);
  }

  #open(target: Entity): ValueStack {
    const tape = this.#tape;
    if (tape.chunk < 0) throwOutsideStep(this.#job.name);
    requireEntity(target);
    if (~entityToNumber(target) >= tape.spawns) {
      throwBadArgument('An entity', 'from the world, or from a `spawn` in the same call of the step', target);
    }
    return tape.open();
  }

  #write(entry: Entry, target: Entity, layout: Layout): void {
    const subjects = this.#written.get(layout) ?? this.#accept(this.#written, layout);
    this.#tape.close(entry, entityToNumber(target), subjects);
  }

  #accept(lists: Map<Layout, number[]>, layout: Layout): number[] {
    const subjects = layout.definitions().map((definition: Definition) => {
      const index = indexIn(this.#job, definition);
      if (lists === this.#written) definition.requireInsertable([], 0);
      return index;
    });
    lists.set(layout, subjects);
    return subjects;
  }
}
