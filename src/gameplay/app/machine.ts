import type { Component, Part } from '../../core/api/component.js';
import type { Entity } from '../../core/api/entity.js';
import type { Resource } from '../../core/api/resource.js';
import type { DeferredWorld } from '../../core/api/world.js';
import { requireInteger, requireName, show, throwBadArgument } from '../../core/errors.js';
import type { WorldState } from '../../core/lifecycle/state.js';
import { component } from '../../core/schema/component.js';
import { NO_ENTITY } from '../../core/schema/entity.js';
import { str } from '../../core/schema/fields.js';
import { ResourceDefinition } from '../../core/schema/resource.js';
import { nextBit } from '../../core/storage/bits.js';
import { stateOf } from '../../core/world/world.js';
import { Cursor, type Face, MAX_ROUNDS, Phase } from './cursor.js';
import { runawayScope } from './errors.js';
import { type Stage, StageDefinition } from './stage.js';

/** A resource that is at one of several values. Write `next` to ask for a change. */
export interface StateMachine<V extends string = string> extends Resource<{ readonly current: V; next: V }> {
  /** For `runIf`: whether the state is one of these. */
  is(...values: V[]): (world: DeferredWorld) => boolean;
  enter(value: V): Stage;
  exit(value: V): Stage;
  /** Asks to leave the present value and enter it again, as for "retry this level". */
  restart(world: DeferredWorld): void;
  /** A part: its entity is despawned when that value is left, disabled or not. */
  scoped(value: V): Part;
  /** The component behind `scoped`, to list for saving, rollback or replication. */
  readonly scope: Component;
}

/** What a `StateMachine` is at run time. */
export class Machine extends ResourceDefinition {
  readonly scope: Component<{ value: typeof str }, false>;
  readonly enterStages: StageDefinition[];
  readonly exitStages: StageDefinition[];
  private readonly parts: Part[];

  /** What `codec(machine)` saves. Values go by name, so a later release may add to them or reorder them. */
  readonly '~coder' = {
    encode: (face: Face): string => {
      const { current, next } = face;
      const phase = face['~cursor']?.phase ?? Phase.New;
      return JSON.stringify(phase === Phase.Entered ? { current, next } : { current, next, phase });
    },
    decode: (data: string): object => {
      const { current, next, phase = Phase.Entered } = JSON.parse(data);
      requireInteger(`The phase of ${this.name}`, phase, Phase.New, Phase.Restarting);
      return this.cursorAt({ current, next }, phase).face;
    },
  };

  /** What a client gets: nothing that would make it run a stage, and a count by which it notices a restart. */
  readonly '~sentCoder' = {
    encode: (face: Face): string => JSON.stringify([face.current, face['~cursor']?.visits ?? 0]),
    decode: (data: string): object => {
      const [current, visits] = JSON.parse(data);
      const cursor = this.cursorAt({ current, next: current }, Phase.Entered);
      cursor.visits = visits | 0;
      return cursor.face;
    },
  };

  constructor(
    name: string,
    readonly values: readonly string[],
  ) {
    super(name, () => new Cursor(this).face);
    this.scope = component(`${name}.scope`, { value: str }, { immutable: true });
    this.enterStages = values.map((value) => new StageDefinition(`${name}.enter(${value})`, this));
    this.exitStages = values.map((value) => new StageDefinition(`${name}.exit(${value})`, this));
    this.parts = values.map((value) => this.scope({ value }));
  }

  is(...values: string[]): (world: DeferredWorld) => boolean {
    if (values.length === 0) this.indexOf(undefined);
    for (const value of values) this.indexOf(value);
    return (world) => {
      if (typeof world?.resource !== 'function') throwBadArgument('The world', 'a World', world);
      return values.includes(world.resource(this as unknown as StateMachine).current);
    };
  }

  enter(value: string): StageDefinition {
    return this.enterStages[this.indexOf(value)];
  }

  exit(value: string): StageDefinition {
    return this.exitStages[this.indexOf(value)];
  }

  restart(world: DeferredWorld): void {
    const cursor = this.cursorIn(stateOf(world));
    cursor.write(cursor.current, cursor.current, cursor.phase === Phase.New ? Phase.New : Phase.Restarting);
  }

  scoped(value: string): Part {
    return this.parts[this.indexOf(value)];
  }

  choices(): string {
    return `one of ${this.values.map(show).join(', ')}`;
  }

  /** A value that `insertResource` has put there starts the machine afresh. If it is no state, that is a fault. */
  cursorIn(state: WorldState): Cursor {
    const face = this['~valueIn'](state.resources) as Face | null | undefined;
    if (face?.['~cursor'] !== undefined) return face['~cursor'];
    try {
      this.setIn(state.resources, this.cursorAt(face, Phase.New).face);
    } catch (error) {
      state.faults.add(error, `resource ${this.name}`, NO_ENTITY);
      this.deleteIn(state.resources);
    }
    return this.cursorIn(state);
  }

  /** Writes a decoded state in place. If that leaves a value, it queues the end of its scope, but for what is carried too. */
  carry(state: WorldState, face: unknown, isCarried: (entity: Entity) => boolean): void {
    const cursor = this.cursorIn(state);
    const { current, next, phase, visits } = (face as Face)['~cursor'] as Cursor;
    const left = cursor.current;
    const isRestarted = phase === Phase.New || (visits > 0 && cursor.visits > 0 && visits !== cursor.visits);
    if (left !== current || (isRestarted && cursor.phase !== Phase.New)) {
      state.world.commands.run(() => this.despawnScoped(state, left, isCarried));
    }
    cursor.write(current, next, phase);
    if (visits > 0) cursor.visits = visits;
  }

  /** Again and again, since a hook may leave debris that is scoped to the same value. */
  despawnScoped(state: WorldState, index: number, isSpared?: (entity: Entity) => boolean): void {
    const store = state.findComponent(this.scope);
    if (store === null) return;
    const { entities } = state;
    const [values] = store.columns.arrays;
    const { scoped } = this.cursorIn(state);
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const end = entities.usedWords() << 5;
      scoped.count = 0;
      for (let slot = nextBit(store.words, 0, end); slot >= 0; slot = nextBit(store.words, slot + 1, end)) {
        if (values[slot] === this.values[index] && !isSpared?.(entities.at(slot))) scoped.slots[scoped.count++] = slot;
      }
      if (scoped.count === 0) return;
      state.world.despawnAll(scoped);
    }
    state.faults.addBreach(runawayScope(this.name, this.values[index]));
  }

  private cursorAt(given: Partial<Face> | null | undefined, phase: Phase): Cursor {
    const cursor = new Cursor(this);
    cursor.write(this.indexOf(given?.current), this.indexOf(given?.next), phase);
    return cursor;
  }

  private indexOf(value: string | undefined): number {
    const index = this.values.indexOf(value as string);
    if (index < 0) throwBadArgument(`A value of ${this.name}`, this.choices(), value);
    return index;
  }
}

/** Defines a state, for any number of apps. It starts at the first value. */
export function stateMachine<const V extends string>(name: string, values: readonly V[]): StateMachine<V> {
  requireName(name);
  const what = `The values of ${name}`;
  if (!Array.isArray(values) || values.length === 0) throwBadArgument(what, 'an array of one or more strings', values);
  const seen = new Set<string>();
  for (const value of values) {
    if (typeof value !== 'string' || value === '') throwBadArgument(what, 'non-empty strings', value);
    if (seen.has(value)) throwBadArgument(what, 'all different', value);
    seen.add(value);
  }
  return new Machine(name, [...seen]) as unknown as StateMachine<V>;
}
