import type { Component, Part } from '../../core/api/component.js';
import type { Resource } from '../../core/api/resource.js';
import type { DeferredWorld } from '../../core/api/world.js';
import { requireName, show, throwBadArgument, throwBadValue } from '../../core/errors.js';
import { component } from '../../core/schema/component.js';
import { str } from '../../core/schema/fields.js';
import { ResourceDefinition } from '../../core/schema/resource.js';
import { type Stage, StageDefinition } from './stage.js';

/** A resource that is at one of several values. Write `next` to ask for a change. */
export interface StateMachine<V extends string = string> extends Resource<{ readonly current: V; next: V }> {
  /** For `runIf`: whether the state is one of these. */
  is(...values: V[]): (world: DeferredWorld) => boolean;
  enter(value: V): Stage;
  exit(value: V): Stage;
  /** A part: its entity is despawned when that value is left, disabled or not. */
  scoped(value: V): Part;
  /** The component behind `scoped`, to list for saving, rollback or replication. */
  readonly scope: Component;
}

/** One machine in one world. `current` and `next` index its values. */
export class Cursor {
  current = 0;
  next = 0;
  /** Whether the first `enter` stage has run, or need not. */
  entered = false;
  /** If not 0, `next` was asked for before the `runStage` of this depth began, and is not that stage's to apply. */
  heldAt = 0;
  /** The resource's value. */
  readonly face: object;

  constructor(machine: Machine) {
    const { name, values } = machine;
    this.face = Object.defineProperties(
      {},
      {
        current: {
          enumerable: true,
          get: (): string => values[this.current],
          set: (given: unknown): void => throwBadValue(name, 'current', 'left alone (write `next`)', given),
        },
        next: {
          enumerable: true,
          get: (): string => values[this.next],
          set: (given: string): void => {
            if (!values.includes(given)) throwBadValue(name, 'next', machine.choices(), given);
            this.next = values.indexOf(given);
            this.heldAt = 0;
          },
        },
        '~cursor': { value: this },
      },
    );
  }

  /** Runs no stage. */
  write(current: number, next: number, entered: boolean): void {
    this.current = current;
    this.next = next;
    this.entered = entered;
    this.heldAt = 0;
  }
}

interface Face {
  readonly current: string;
  readonly next: string;
  readonly '~cursor': Cursor;
}

/** What a `StateMachine` is at run time. */
export class Machine extends ResourceDefinition {
  readonly scope: Component<{ value: typeof str }, false>;
  readonly enterStages: StageDefinition[];
  readonly exitStages: StageDefinition[];
  private readonly parts: Part[];

  /** What `codec(machine)` uses. Values go by name, so a later release may add to them or reorder them. */
  readonly '~coder' = {
    encode: ({ current, next }: Face): string => JSON.stringify({ current, next }),
    decode: (data: string): object => this.cursorAt(JSON.parse(data), true).face,
    assign: (face: Face, { '~cursor': { current, next } }: Face): void => {
      if (face['~cursor'] === undefined)
        Object.assign(face, { current: this.values[current], next: this.values[next] });
      else face['~cursor'].write(current, next, true);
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

  scoped(value: string): Part {
    return this.parts[this.indexOf(value)];
  }

  choices(): string {
    return `one of ${this.values.map(show).join(', ')}`;
  }

  /** A new cursor, from plain data. */
  cursorAt(given: Partial<Face> | null | undefined, entered: boolean): Cursor {
    const cursor = new Cursor(this);
    cursor.write(this.indexOf(given?.current), this.indexOf(given?.next), entered);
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
