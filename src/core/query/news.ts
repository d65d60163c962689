import { allocate } from '../errors.js';
import { wordsFor } from '../storage/bits.js';
import type { Bitset } from '../storage/bitset.js';
import type { Storage } from '../storage/storage.js';
import type { Store, Watcher } from '../storage/store.js';
import { type Choice, type Clause, Test } from './terms.js';

/**
 * When each row of one component was added and last changed. Ticks are doubles that stay in typed arrays, so they are
 * never boxed and never wrap: at a million reads a second they are exact for 285 years.
 */
class Ticks implements Watcher {
  /** One entry: the tick that a change gets. Each consuming read moves it on. */
  readonly now = allocate(Float64Array, 1).fill(1);
  readonly added: Float64Array;
  readonly changed: Float64Array;
  /** Per word, the latest tick in it. */
  readonly latest: Float64Array;

  constructor(
    { arena, capacity }: Storage,
    private readonly members: Int32Array,
  ) {
    this.added = arena.allocate(Float64Array, capacity);
    this.changed = arena.allocate(Float64Array, capacity);
    this.latest = arena.allocate(Float64Array, wordsFor(capacity));
  }

  written(slot: number, isNew: boolean): void {
    const tick = this.now[0];
    this.latest[slot >> 5] = tick;
    this.changed[slot] = tick;
    if (isNew) this.added[slot] = tick;
  }

  writtenWord(word: number, from: Int32Array, at: number, isNew: boolean): void {
    for (let left = from[at] & this.members[word]; left !== 0; left &= left - 1) {
      this.written((word << 5) | (31 - Math.clz32(left & -left)), isNew);
    }
  }
}

function ticksOf(storage: Storage, store: Store): Ticks {
  let ticks = store.watchers.find((watcher) => watcher instanceof Ticks);
  if (ticks === undefined) {
    ticks = new Ticks(storage, store.words);
    store.watch(ticks);
  }
  return ticks;
}

/** One term of one query that needs news. */
export interface Cursor {
  isNew(slot: number): boolean;
  /** Clears the slots of one word that have no news. */
  sift(words: Int32Array, word: number): void;
}

/** An `Added` or a `Changed`, for slots that have its component. */
export class ChangeCursor implements Cursor {
  private readonly ticks: Ticks;
  /** The same for all cursors of one component and one test. */
  readonly stamps: Float64Array;
  /** One entry: the tick of the last consuming read. Rows from before tracking began have tick 0, which is later. */
  private readonly since = allocate(Float64Array, 1).fill(-1);
  /**
   * The slots whose news the last read passed over because they were disabled. None is from word `heldEnd` on. A bit may
   * outlive its row, since the next row in that slot is news anyway.
   */
  private readonly held: Int32Array;
  private heldEnd = 0;

  constructor(
    private readonly storage: Storage,
    private readonly store: Store,
    test: Test,
  ) {
    this.held = allocate(Int32Array, store.words.length);
    this.ticks = ticksOf(storage, store);
    this.stamps = test === Test.Added ? this.ticks.added : this.ticks.changed;
  }

  isNew(slot: number): boolean {
    return this.stamps[slot] > this.since[0] || (this.heldEnd > 0 && (this.held[slot >> 5] & (1 << slot)) !== 0);
  }

  sift(words: Int32Array, word: number): void {
    const { stamps, since } = this;
    let kept = word < this.heldEnd ? words[word] & this.held[word] : 0;
    for (let left = this.ticks.latest[word] > since[0] ? words[word] : 0; left !== 0; left &= left - 1) {
      if (stamps[(word << 5) | (31 - Math.clz32(left & -left))] > since[0]) kept |= left & -left;
    }
    words[word] = kept;
  }

  /** Ends a read. The news of the members of `hidden` waits. */
  consume(hidden: Store | null): void {
    if (this.heldEnd > 0 || (hidden !== null && hidden.size > 0)) this.hold(hidden);
    this.since[0] = this.ticks.now[0]++;
  }

  private hold(hidden: Store | null): void {
    const { held, store } = this;
    let end = 0;
    // So that `sift` goes by the ticks alone.
    this.heldEnd = 0;
    for (let word = 0, top = this.storage.entities.topWord; word < top; word++) {
      const waiting = hidden === null ? 0 : hidden.words[word] & store.words[word];
      const before = held[word] & waiting;
      if (waiting === 0 && held[word] === 0) continue;
      held[word] = waiting & ~before;
      this.sift(held, word);
      held[word] |= before;
      if (held[word] !== 0) end = word + 1;
    }
    this.heldEnd = end;
  }

  /** Goes on from where another cursor of the same `stamps` has got to. */
  resume(earlier: ChangeCursor): void {
    this.since[0] = earlier.since[0];
    this.held.set(earlier.held);
    this.heldEnd = earlier.heldEnd;
  }
}

/** An `AnyOf` with an `Added` or a `Changed` in it. An option with no cursor needs only to match. */
class ChoiceCursor implements Cursor {
  private readonly sets: Bitset[];
  private readonly cursors: (Cursor | null)[];

  constructor(storage: Storage, { options }: Choice, leaves: ChangeCursor[]) {
    this.sets = options.map(({ vias, definitions }) => vias?.[0].setIn(storage) ?? storage.storeOf(definitions[0]));
    this.cursors = options.map((option) => (option.track ? cursorOf(storage, option, leaves) : null));
  }

  isNew(slot: number): boolean {
    const { sets, cursors } = this;
    for (let i = 0; i < sets.length; i++) if (sets[i].has(slot) && cursors[i]?.isNew(slot) !== false) return true;
    return false;
  }

  sift(words: Int32Array, word: number): void {
    const { sets, cursors } = this;
    const all = words[word];
    let kept = 0;
    for (let i = 0; i < sets.length; i++) {
      words[word] = all & ~kept & sets[i].words[word];
      cursors[i]?.sift(words, word);
      kept |= words[word];
    }
    words[word] = kept;
  }
}

/** Adds each `Added` and `Changed` of the clause to `leaves`. */
export function cursorOf(storage: Storage, clause: Clause, leaves: ChangeCursor[]): Cursor {
  if (clause.test === Test.AnyOf) return new ChoiceCursor(storage, clause as Choice, leaves);
  const cursor = new ChangeCursor(storage, storage.storeOf(clause.definitions[0]), clause.test);
  leaves.push(cursor);
  return cursor;
}
