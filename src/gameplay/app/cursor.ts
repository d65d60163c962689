import { throwBadValue } from '../../core/errors.js';

/** How often in a row a change of state may cause another, or the end of a scope spawn more of it. */
export const MAX_ROUNDS = 1000;

/** Snapshots hold these numbers. */
export const enum Phase {
  /** The `enter` stage of `current` has yet to run. */
  New,
  Entered,
  /** It is to be left and entered again. */
  Restarting,
}

/** A machine's value as a resource. One that `insertResource` has put there has no cursor. */
export interface Face {
  readonly current: string;
  readonly next: string;
  readonly '~cursor'?: Cursor;
}

/** One machine in one world. `current` and `next` index its values. */
export class Cursor {
  current = 0;
  next = 0;
  phase = Phase.New;
  /** How many values it has entered. */
  visits = 0;
  /** If not 0, `next` was asked for before the `runStage` of this depth began, and is not that stage's to apply. */
  heldAt = 0;
  readonly face: object;
  /** Room for the slots of a scope that ends. */
  readonly scoped = { slots: [] as number[], count: 0 };

  constructor(machine: { readonly name: string; readonly values: readonly string[]; choices(): string }) {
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
            this.write(this.current, values.indexOf(given), this.phase === Phase.New ? Phase.New : Phase.Entered);
          },
        },
        '~cursor': { value: this },
      },
    );
  }

  get isAsked(): boolean {
    return this.next !== this.current || this.phase === Phase.Restarting;
  }

  /** Whether it has a stage to run now. With `begin`, a new one has. */
  isDue(begin: boolean): boolean {
    return this.phase === Phase.New ? begin : this.isAsked && this.heldAt === 0;
  }

  /** Runs no stage. */
  write(current: number, next: number, phase: Phase): void {
    this.current = current;
    this.next = next;
    this.phase = phase;
    this.heldAt = 0;
  }
}
