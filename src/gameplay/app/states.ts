import { flush } from '../../core/commands/flush.js';
import { throwBadArgument } from '../../core/errors.js';
import type { WorldState } from '../../core/lifecycle/state.js';
import { ResourceDefinition } from '../../core/schema/resource.js';
import { simulations } from '../change/simulation.js';
import { type Cursor, MAX_ROUNDS, Phase } from './cursor.js';
import { lateMachine, runawayStates } from './errors.js';
import type { Machine } from './machine.js';
import type { StageDefinition } from './stage.js';
import type { Systems } from './systems.js';

/** Not by `instanceof`, which would bring the class into programs that have no state. */
export function isMachine(given: unknown): given is Machine {
  return given instanceof ResourceDefinition && 'enterStages' in given;
}

export function machineOf(given: unknown): Machine {
  if (!isMachine(given)) throwBadArgument('A state machine', 'from `stateMachine()`', given);
  return given;
}

/** The state machines of one app, and the changes that are asked of them. */
export class States {
  /** In the order added. */
  readonly machines: Machine[] = [];
  /** The world's other machines, as of this count of its resources' `edits`. */
  private strays: Machine[] = [];
  private edits = 0;
  private applying = false;
  /** Beside `machines`: the cursor that last entered a value. `insertResource` may since have put another in its place. */
  private readonly entered: (Cursor | undefined)[] = [];

  constructor(
    private readonly state: WorldState,
    private readonly systems: Systems,
  ) {}

  add(machine: Machine): void {
    if (this.machines.includes(machine)) return;
    this.machines.push(machine);
    this.strays = this.strays.filter((stray) => stray !== machine);
    machine['~valueIn'](this.state.resources);
  }

  /**
   * Adds the machines that are asked to change. One that is only read is left out, so that opening a panel does not
   * change a checksum. For the same reason none is added under a timeline: peers would add it in different ticks.
   */
  private addAsked(): void {
    const { state } = this;
    if (this.edits !== state.resources.edits) this.findStrays();
    for (let i = 0, { strays } = this; i < strays.length; i++) {
      const cursor = strays[i].cursorIn(state);
      if (!cursor.isAsked) continue;
      if (simulations.of(state).isKept) {
        cursor.write(cursor.current, cursor.current, Phase.Entered);
        state.faults.addBreach(lateMachine(strays[i].name));
        continue;
      }
      // It has no stage, so there is nothing to enter.
      if (cursor.phase === Phase.New) cursor.phase = Phase.Entered;
      this.add(strays[i]);
    }
  }

  private findStrays(): void {
    const { entries, edits } = this.state.resources;
    this.strays = [...entries.keys()].filter(isMachine).filter((machine) => !this.machines.includes(machine));
    this.edits = edits;
  }

  /** Keeps the changes that are waiting now from being applied, until `release`. */
  hold(depth: number): void {
    this.addAsked();
    for (let i = 0; i < this.machines.length; i++) this.machines[i].cursorIn(this.state).heldAt ||= depth;
  }

  release(depth: number): void {
    for (let i = 0; i < this.machines.length; i++) {
      const cursor = this.machines[i].cursorIn(this.state);
      if (cursor.heldAt === depth) cursor.heldAt = 0;
    }
  }

  /** Makes the changes that have been asked for, and all that they cause. With `begin`, new machines start too. */
  apply(begin: boolean): void {
    if (this.applying === true) return;
    this.addAsked();
    if (this.machines.length === 0) return;
    this.applying = true;
    try {
      // A spawn that was queued between frames may be scoped to a value that ends.
      for (let i = 0; i < this.machines.length; i++)
        if (this.machines[i].cursorIn(this.state).isDue(false)) flush(this.state);
      let rounds = 0;
      while (this.applyRound(begin, rounds === MAX_ROUNDS)) rounds++;
    } finally {
      this.applying = false;
    }
  }

  /** Says whether any stage may have run. */
  private applyRound(begin: boolean, giveUp: boolean): boolean {
    const { state } = this;
    let moved = false;
    this.addAsked();
    for (let i = 0; i < this.machines.length; i++) {
      const machine = this.machines[i];
      const cursor = machine.cursorIn(state);
      if (!cursor.isDue(begin)) continue;
      if (giveUp) {
        cursor.write(cursor.current, cursor.current, Phase.Entered);
        state.faults.addBreach(runawayStates(machine.name, machine.values[cursor.current]));
        continue;
      }
      const { current, next } = cursor;
      const isLeaving = cursor.phase !== Phase.New;
      const last = this.entered[i] ?? cursor;
      cursor.phase = Phase.Entered;
      this.entered[i] = cursor;
      if (isLeaving) {
        this.run(machine.exitStages[current]);
        machine.despawnScoped(state, current);
        cursor.current = next;
      } else if (last.current !== current) {
        machine.despawnScoped(state, last.current);
      }
      cursor.visits = (cursor.visits % 0x3fffffff) + 1;
      this.run(machine.enterStages[cursor.current]);
      moved = true;
    }
    return moved;
  }

  private run(stage: StageDefinition): void {
    const schedule = this.systems.schedules.get(stage);
    if (schedule?.running === false) schedule.run();
  }
}
