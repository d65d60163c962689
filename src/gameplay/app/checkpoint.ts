import type { WorldState } from '../../core/lifecycle/state.js';
import type { Hash, Rewindable } from '../../core/storage/rewindable.js';
import { Phase } from './cursor.js';
import type { Machine } from './machine.js';

/** The count of fixed steps, and then `current`, `next` and `phase` of each machine. */
type Kept = number[];

interface Data {
  tick: number;
  states: { name: string; current: string; next: string; phase: Phase }[];
}

/** An App's tick and states, as a timeline keeps them. */
export class KeptApp implements Rewindable<Kept> {
  readonly label = 'App';

  constructor(
    private readonly state: WorldState,
    private readonly timing: { tick: number },
    private readonly machines: readonly Machine[],
  ) {}

  get isRequired(): boolean {
    return this.machines.length > 0;
  }

  capture(kept: Kept = []): Kept {
    kept[0] = this.timing.tick;
    for (let i = 0; i < this.machines.length; i++) {
      const { current, next, phase } = this.machines[i].cursorIn(this.state);
      kept[3 * i + 1] = current;
      kept[3 * i + 2] = next;
      kept[3 * i + 3] = phase;
    }
    return kept;
  }

  /** A machine from after the checkpoint goes back to before its beginning. */
  restore(kept: Kept): void {
    this.timing.tick = kept[0];
    for (let i = 0; i < this.machines.length; i++) {
      this.machines[i]
        .cursorIn(this.state)
        .write(kept[3 * i + 1] ?? 0, kept[3 * i + 2] ?? 0, kept[3 * i + 3] ?? Phase.New);
    }
  }

  hash(kept: Kept, hash: Hash): void {
    for (let i = 0; i < kept.length; i++) hash.add(kept[i] & 0x3fffffff);
  }

  encode([tick, ...cursors]: Kept): Data {
    const states = this.machines.slice(0, cursors.length / 3).map(({ name, values }, i) => {
      return { name, current: values[cursors[3 * i]], next: values[cursors[3 * i + 1]], phase: cursors[3 * i + 2] };
    });
    return { tick, states };
  }

  decode(data: unknown, refuse: (why: string) => never): Kept {
    const { tick, states } = (data ?? { tick: 0, states: [] }) as Data;
    if (!Number.isSafeInteger(tick) || tick < 0 || !Array.isArray(states)) refuse('the state of its app is damaged');
    const cursors = states.flatMap((saved, i) => {
      const { name, values } = this.machines[i] ?? refuse('it has a state machine that this app lacks');
      if (saved?.name !== name) refuse(`its state machines are not this app's, which has ${name} in that place`);
      const phase = [Phase.New, Phase.Entered, Phase.Restarting].indexOf(saved.phase);
      const cursor = [values.indexOf(saved.current), values.indexOf(saved.next), phase];
      return cursor.includes(-1) ? refuse(`it has a value that ${name} lacks`) : cursor;
    });
    return [tick + 0, ...cursors];
  }
}
