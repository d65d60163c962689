import { Entries } from '../change/entries.js';
import { dropUnheardChanges } from '../change/on-change.js';
import { Reader, type Rewindable, simulations } from '../change/simulation.js';
import type { WorldState } from '../lifecycle/state.js';
import { engineOf } from './engine.js';
import type { Life } from './life.js';

/** A `SimulationCheckpoint` as plain data, for another machine. */
export interface CheckpointData {
  tick: number;
  states: { name: string; current: string; next: string; entered: boolean }[];
  /** Numbers are strings, since JSON has no NaN and no -0. A `ref` cannot travel, and is null. */
  inboxes: { label: string; entries: [head: number, numbers: string[], objects: (string | null)[]][] }[];
}

/** Per machine: `current`, `next` and `entered`. */
const STATE_WIDTH = 3;

/** What a rollback keeps of the app and the inboxes. It is reused, and makes no garbage once it has grown. */
export class SimulationCheckpoint {
  tick = 0;
  private readonly states: number[] = [];
  private machineCount = 0;
  /** Beside `Simulation.inboxes` as it was. Null for one that is not the simulation's. */
  private readonly inboxes: (Rewindable | null)[] = [];
  private readonly entries: Entries[] = [];
  /** Beside `RunContext.simulatedLives` as it was. Null for one that was not awake. */
  private readonly lives: (Life | null)[] = [];

  constructor(private readonly state: WorldState) {}

  capture(): void {
    const { inboxes } = simulations.of(this.state);
    for (let i = 0; i < inboxes.length; i++) this.keep(i, inboxes[i], inboxes[i].entries);
    if (this.inboxes.length > inboxes.length) this.inboxes.length = this.entries.length = inboxes.length;
    const engine = engineOf(this.state);
    if (engine === null) return;
    const { machines } = engine.states;
    this.tick = engine.timer.timing.tick;
    this.machineCount = machines.length;
    for (let i = 0; i < machines.length; i++) {
      const { current, next, entered } = engine.states.cursorOf(machines[i]);
      this.keepState(i, current, next, entered);
    }
    const lives = engine.systems.context.simulatedLives;
    for (let i = 0; i < lives.length; i++) this.lives[i] = lives[i].awake ? lives[i] : null;
    if (this.lives.length > lives.length) this.lives.length = lives.length;
  }

  /** A machine, an inbox or a `setup` from after the capture goes back to before its beginning. */
  restore(): void {
    const { inboxes } = simulations.of(this.state);
    dropUnheardChanges(this.state);
    for (let i = 0; i < inboxes.length; i++) {
      if (inboxes[i].reader === Reader.Other) continue;
      // The lists only lose members or gain them at the end, so the search is short.
      const at = this.inboxes.indexOf(inboxes[i], i);
      if (at < 0) inboxes[i].entries.truncate(0);
      else inboxes[i].entries.copy(this.entries[at]);
    }
    const engine = engineOf(this.state);
    if (engine === null) return;
    const { states } = this;
    const { machines } = engine.states;
    engine.timer.timing.tick = this.tick;
    for (let i = 0, at = 0; i < machines.length; i++, at += STATE_WIDTH) {
      const cursor = engine.states.cursorOf(machines[i]);
      if (i < this.machineCount) cursor.write(states[at], states[at + 1], states[at + 2] === 1);
      else cursor.write(0, 0, false);
    }
    const lives = engine.systems.context.simulatedLives;
    for (let i = 0; i < lives.length; i++) lives[i].setAwake(this.lives.includes(lives[i], i));
  }

  /** Of the tick and the states. It has 30 bits, so that no engine boxes it. */
  hash(): number {
    let hash = this.tick & 0x3fffffff;
    for (let i = 0; i < this.machineCount * STATE_WIDTH; i++) {
      hash = (Math.imul(hash, 0x01000193) + this.states[i] + 1) & 0x3fffffff;
    }
    return hash;
  }

  toJSON(): CheckpointData {
    const machines = engineOf(this.state)?.states.machines.slice(0, this.machineCount) ?? [];
    return {
      tick: this.tick,
      states: machines.map(({ name, values }, i) => {
        const [current, next, entered] = this.states.slice(i * STATE_WIDTH);
        return { name, current: values[current], next: values[next], entered: entered === 1 };
      }),
      inboxes: [],
    };
  }

  /** Fills it from what `toJSON` gave. If that does not fit, it changes nothing and says why. */
  fromJSON(given: unknown): string | null {
    const { tick, states } = (given ?? {}) as CheckpointData;
    if (!Number.isSafeInteger(tick) || tick < 0 || !Array.isArray(states)) return 'the state of its app is damaged';
    const machines = engineOf(this.state)?.states.machines ?? [];
    if (states.length > machines.length) return 'it has a state machine that this app lacks';
    for (const [i, saved] of states.entries()) {
      const { name, values } = machines[i];
      if (saved?.name !== name) return `its state machines are not this app's, which has ${name} in that place`;
      if (!values.includes(saved.current) || !values.includes(saved.next)) return `it has a value that ${name} lacks`;
    }
    this.capture();
    this.tick = tick;
    this.machineCount = states.length;
    for (const [i, { current, next, entered }] of states.entries()) {
      this.keepState(i, machines[i].values.indexOf(current), machines[i].values.indexOf(next), entered);
    }
    this.inboxes.fill(null);
    return null;
  }

  private keepState(index: number, current: number, next: number, entered: boolean): void {
    this.states[index * STATE_WIDTH] = current;
    this.states[index * STATE_WIDTH + 1] = next;
    this.states[index * STATE_WIDTH + 2] = entered ? 1 : 0;
  }

  private keep(index: number, inbox: Rewindable, entries: Entries): void {
    const { width, objectWidth } = entries;
    if (this.entries[index]?.width !== width || this.entries[index].objectWidth !== objectWidth) {
      this.entries[index] = new Entries(width, objectWidth);
    }
    this.inboxes[index] = inbox.reader === Reader.Other ? null : inbox;
    if (inbox.reader !== Reader.Other) this.entries[index].copy(entries);
  }
}
