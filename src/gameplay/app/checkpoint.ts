import { show } from '../../core/errors.js';
import type { WorldState } from '../../core/lifecycle/state.js';
import { Entries } from '../change/entries.js';
import { dropUnheardChanges } from '../change/on-change.js';
import { Reader, type Rewindable, simulations } from '../change/simulation.js';
import { type CheckpointData, entriesFromData, entriesToData, namesOf } from './checkpoint-data.js';
import { engineOf } from './engine.js';
import type { Life } from './life.js';

/** Per machine: `current`, `next` and `entered`. */
const STATE_WIDTH = 3;

/** What a rollback keeps of the app and the inboxes. It is reused, and makes no garbage once it has grown. */
export class SimulationCheckpoint {
  tick = 0;
  private readonly states: number[] = [];
  private machineCount = 0;
  /** Beside `Simulation.inboxes` as it was. One that is not the simulation's is kept with no entries. */
  private readonly inboxes: Rewindable[] = [];
  private readonly entries: Entries[] = [];
  /** Beside `RunContext.simulatedLives` as it was. Null for one that was not awake. */
  private readonly lives: (Life | null)[] = [];

  constructor(private readonly state: WorldState) {}

  capture(): void {
    const { inboxes } = simulations.of(this.state);
    for (let i = 0; i < inboxes.length; i++) this.keepInbox(i, inboxes[i]);
    if (this.inboxes.length > inboxes.length) this.inboxes.length = this.entries.length = inboxes.length;
    const engine = engineOf(this.state);
    if (engine === null) return;
    const { machines } = engine.states;
    this.tick = engine.timer.timing.tick;
    this.machineCount = machines.length;
    for (let i = 0; i < machines.length; i++) {
      const { current, next, phase } = machines[i].cursorIn(this.state);
      this.keepState(i, current, next, phase);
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
      const cursor = machines[i].cursorIn(this.state);
      if (i < this.machineCount) cursor.write(states[at], states[at + 1], states[at + 2]);
      else cursor.write(0, 0, 0);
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
        return { name, current: values[current], next: values[next], entered };
      }),
      inboxes: namesOf(this.inboxes).flatMap((name, i) => {
        const inbox = this.inboxes[i];
        if (this.entries[i].count === 0 || inbox.reader === Reader.Other) return [];
        return { name, needed: inbox.reader === Reader.Simulation, entries: entriesToData(inbox, this.entries[i]) };
      }),
    };
  }

  /** Fills it from what `toJSON` gave. If that does not fit, it changes nothing and says why. */
  fromJSON(given: unknown): string | null {
    const { tick, states, inboxes } = (given ?? {}) as CheckpointData;
    if (!Number.isSafeInteger(tick) || tick < 0 || !Array.isArray(states) || !Array.isArray(inboxes)) {
      return 'the state of its app is damaged';
    }
    const machines = engineOf(this.state)?.states.machines ?? [];
    if (states.length > machines.length) return 'it has a state machine that this app lacks';
    for (const [i, saved] of states.entries()) {
      const { name, values } = machines[i];
      if (saved?.name !== name) return `its state machines are not this app's, which has ${name} in that place`;
      if (!values.includes(saved.current) || !values.includes(saved.next)) return `it has a value that ${name} lacks`;
    }
    const ours = simulations.of(this.state).inboxes;
    const names = namesOf(ours);
    const filled = new Map<number, Entries>();
    for (const saved of inboxes) {
      const at = names.indexOf(saved?.name);
      const entries = at < 0 ? null : entriesFromData(ours[at], saved.entries);
      if (entries !== null) filled.set(at, entries);
      else if (saved?.needed === false) continue;
      else if (at < 0) return `it has entries for ${show(saved?.name)}, which this world lacks: make it in a plugin`;
      else return `the entries of ${names[at]} hold a ref, or do not fit it`;
    }
    this.capture();
    this.tick = tick;
    this.machineCount = states.length;
    for (const [i, { current, next, entered }] of states.entries()) {
      this.keepState(i, machines[i].values.indexOf(current), machines[i].values.indexOf(next), entered);
    }
    for (const entries of this.entries) entries.truncate(0);
    for (const [at, entries] of filled) this.entries[at] = entries;
    return null;
  }

  private keepState(index: number, current: number, next: number, entered: number): void {
    this.states[index * STATE_WIDTH] = current;
    this.states[index * STATE_WIDTH + 1] = next;
    this.states[index * STATE_WIDTH + 2] = entered;
  }

  private keepInbox(index: number, inbox: Rewindable): void {
    const { entries, reader } = inbox;
    if (this.inboxes[index] !== inbox) this.entries[index] = new Entries(entries.width, entries.objectWidth);
    this.inboxes[index] = inbox;
    if (reader === Reader.Other) this.entries[index].truncate(0);
    else this.entries[index].copy(entries);
  }
}
