import { throwBadArgument } from '../../core/errors.js';
import type { WorldState } from '../../core/lifecycle/state.js';
import { NO_ENTITY } from '../../core/schema/entity.js';
import { ResourceDefinition } from '../../core/schema/resource.js';
import { nextBit } from '../../core/storage/bits.js';
import { runawayScope, runawayStates } from './errors.js';
import type { Cursor, Machine } from './machine.js';
import type { StageDefinition } from './stage.js';
import type { Systems } from './systems.js';

/** How often in a row a change may cause another. */
const MAX_ROUNDS = 1000;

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
  private applying = false;
  private readonly scoped = { slots: [] as number[], count: 0 };

  constructor(
    private readonly state: WorldState,
    private readonly systems: Systems,
  ) {}

  add(machine: Machine): void {
    if (this.machines.includes(machine)) return;
    this.machines.push(machine);
    machine['~valueIn'](this.state.resources);
  }

  /** A value that `insertResource` has put there starts the machine afresh. If it is no state, that is a fault. */
  cursorOf(machine: Machine): Cursor {
    const { state } = this;
    const face = machine['~valueIn'](state.resources) as { '~cursor'?: Cursor } | null | undefined;
    if (face?.['~cursor'] !== undefined) return face['~cursor'];
    try {
      state.resources.set(machine, machine.cursorAt(face, false).face);
    } catch (error) {
      state.faults.add(error, `resource ${machine.name}`, NO_ENTITY);
      state.resources.delete(machine);
    }
    return this.cursorOf(machine);
  }

  /** Keeps the changes that are waiting now from being applied, until `release`. */
  hold(depth: number): void {
    for (let i = 0; i < this.machines.length; i++) this.cursorOf(this.machines[i]).heldAt ||= depth;
  }

  release(depth: number): void {
    for (let i = 0; i < this.machines.length; i++) {
      const cursor = this.cursorOf(this.machines[i]);
      if (cursor.heldAt === depth) cursor.heldAt = 0;
    }
  }

  /** Makes the changes that have been asked for, and all that they cause. With `begin`, new machines start too. */
  apply(begin: boolean): void {
    if (this.machines.length === 0 || this.applying === true) return;
    this.applying = true;
    try {
      let rounds = 0;
      while (this.applyRound(begin, rounds === MAX_ROUNDS)) rounds++;
    } finally {
      this.applying = false;
    }
  }

  /** Says whether any stage may have run. */
  private applyRound(begin: boolean, giveUp: boolean): boolean {
    let moved = false;
    for (let i = 0; i < this.machines.length; i++) {
      const machine = this.machines[i];
      const cursor = this.cursorOf(machine);
      if (cursor.entered ? cursor.next === cursor.current || cursor.heldAt !== 0 : !begin) continue;
      if (giveUp) {
        cursor.next = cursor.current;
        this.state.faults.addBreach(runawayStates(machine.name, machine.values[cursor.current]));
        continue;
      }
      const { current, next } = cursor;
      if (cursor.entered) {
        this.run(machine.exitStages[current]);
        this.despawnScoped(machine, machine.values[current]);
        cursor.current = next;
      }
      cursor.entered = true;
      this.run(machine.enterStages[cursor.current]);
      moved = true;
    }
    return moved;
  }

  private run(stage: StageDefinition): void {
    const schedule = this.systems.schedules.get(stage);
    if (schedule?.running === false) schedule.run();
  }

  /** Again and again, since a hook may leave debris that is scoped to the same value. */
  private despawnScoped(machine: Machine, value: string): void {
    const { state, scoped } = this;
    const store = state.findComponent(machine.scope);
    if (store === null) return;
    const [values] = store.columns.arrays;
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const end = state.entities.usedWords() << 5;
      scoped.count = 0;
      for (let slot = nextBit(store.words, 0, end); slot >= 0; slot = nextBit(store.words, slot + 1, end)) {
        if (values[slot] === value) scoped.slots[scoped.count++] = slot;
      }
      if (scoped.count === 0) return;
      state.world.despawnAll(scoped);
    }
    state.faults.addBreach(runawayScope(machine.name, value));
  }
}
