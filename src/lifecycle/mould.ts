import type { Value } from '../schema/value.js';
import type { Lane } from '../storage/lane.js';
import type { Masks } from '../storage/masks.js';
import type { Store } from '../storage/store.js';
import type { Entry } from './plan.js';

/** One number to copy, from `numbers[at]`, plus the start of the caller's values unless it is a requirement's own. */
interface Copy {
  readonly lane: Lane;
  numbers: Float64Array;
  at: number;
  /** All ones, or 0 for a requirement's own value. */
  readonly startMask: number;
  readonly entry: Entry;
  /** Its place in its component's row. */
  readonly index: number;
  readonly next: Copy | null;
}

interface Member {
  readonly store: Store;
  readonly next: Member | null;
}

/**
 * A plan, flattened for spawning: a new entity has no components, so the work is the same every time. It remembers
 * where the last values were, which spares a bundle that is used again the search through its drafts.
 */
export class Mould {
  private readonly copies: Copy | null = null;
  private readonly members: Member | null = null;
  /** The bits of the components on the first page of the masks. */
  private readonly firstBits: number = 0;
  private source: Float64Array;

  constructor(entries: readonly Entry[]) {
    const numbers = new Float64Array(0);
    this.source = numbers;
    for (const entry of [...entries].reverse()) {
      const { store, own } = entry;
      this.members = { store, next: this.members };
      if (store.id < 32) this.firstBits |= store.bit;
      for (let lane = store.columns.firstLane, index = 0; lane !== null; lane = lane.next, index++) {
        this.copies = { lane, numbers, at: 0, startMask: own ? 0 : -1, entry, index, next: this.copies };
      }
    }
  }

  /** Writes the numbers of a new entity, which may be scattered, and attaches it. Returns its components' flags. */
  cast(slot: number, values: Value, masks: Masks): number {
    if (values.numbers !== this.source) this.aimAt(values);
    const start = values.at;
    for (let copy = this.copies; copy !== null; copy = copy.next) {
      copy.lane.write(slot, copy.numbers, (copy.at + (start & copy.startMask)) | 0);
    }
    masks.first[slot] = this.firstBits;
    let flags = 0;
    for (let member = this.members; member !== null; member = member.next) {
      const { store } = member;
      flags |= store.flags;
      if (store.id < 32) store.add(slot);
      else store.attach(slot);
    }
    return flags;
  }

  private aimAt(values: Value): void {
    this.source = values.numbers;
    for (let copy = this.copies; copy !== null; copy = copy.next) {
      const { own, leaf, at } = copy.entry;
      const from = own ?? (values.scattered ? (values.leaves as Value[])[leaf] : null);
      copy.numbers = (from ?? values).numbers;
      copy.at = (from === null ? at : from.at) + copy.index;
    }
  }
}
