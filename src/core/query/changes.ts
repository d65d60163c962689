import type { Component } from '../api/component.js';
import type { Entity } from '../api/entity.js';
import type { Filter } from '../api/query.js';
import { allocate, throwBadArgument } from '../errors.js';
import { wordsFor } from '../storage/bits.js';
import { Extension } from '../storage/keyed.js';
import type { Storage } from '../storage/storage.js';
import type { Store, Watcher } from '../storage/store.js';
import type { Matcher } from './matcher.js';
import { LiveQuery } from './query.js';
import { Selection } from './selection.js';
import { type Choice, type Clause, filter, Test } from './terms.js';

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
interface Cursor {
  isNew(slot: number): boolean;
  /** Clears the slots of one word that have no news. */
  sift(words: Int32Array, word: number): void;
  consume(): void;
}

/** An `Added` or a `Changed`, for slots that have its component. */
class ChangeCursor implements Cursor {
  private readonly ticks: Ticks;
  private readonly stamps: Float64Array;
  /** One entry: the tick of the last consuming read. Rows from before tracking began have tick 0, which is later. */
  private readonly since = allocate(Float64Array, 1).fill(-1);

  constructor(storage: Storage, store: Store, test: Test) {
    this.ticks = ticksOf(storage, store);
    this.stamps = test === Test.Added ? this.ticks.added : this.ticks.changed;
  }

  isNew(slot: number): boolean {
    return this.stamps[slot] > this.since[0];
  }

  sift(words: Int32Array, word: number): void {
    let kept = 0;
    for (let left = this.ticks.latest[word] > this.since[0] ? words[word] : 0; left !== 0; left &= left - 1) {
      if (this.isNew((word << 5) | (31 - Math.clz32(left & -left)))) kept |= left & -left;
    }
    words[word] = kept;
  }

  consume(): void {
    this.since[0] = this.ticks.now[0]++;
  }
}

/** An `AnyOf` with an `Added` or a `Changed` in it. An option with no cursor needs only its component. */
class ChoiceCursor implements Cursor {
  private readonly stores: Store[];
  private readonly cursors: (Cursor | null)[];

  constructor(storage: Storage, { definitions, options }: Choice) {
    this.stores = definitions.map((definition) => storage.storeOf(definition));
    this.cursors = options.map((option) => (option.track ? cursorOf(storage, option) : null));
  }

  isNew(slot: number): boolean {
    const { stores, cursors } = this;
    for (let i = 0; i < stores.length; i++) if (stores[i].has(slot) && cursors[i]?.isNew(slot) !== false) return true;
    return false;
  }

  sift(words: Int32Array, word: number): void {
    const { stores, cursors } = this;
    const all = words[word];
    let kept = 0;
    for (let i = 0; i < stores.length; i++) {
      words[word] = all & ~kept & stores[i].words[word];
      cursors[i]?.sift(words, word);
      kept |= words[word];
    }
    words[word] = kept;
  }

  consume(): void {
    for (let i = 0; i < this.cursors.length; i++) this.cursors[i]?.consume();
  }
}

function cursorOf(storage: Storage, clause: Clause): Cursor {
  if (clause.test === Test.AnyOf) return new ChoiceCursor(storage, clause as Choice);
  return new ChangeCursor(storage, storage.storeOf(clause.definitions[0]), clause.test);
}

/** For code that has written these components' columns on a whole selection, whose words are all below `end`. */
export function markWritten(stores: readonly Store[], selection: Selection, end: number): void {
  for (let i = 0; i < stores.length; i++) {
    if (stores[i].watchers.length === 0) continue;
    for (let word = selection.nextWord(0, end); word >= 0; word = selection.nextWord(word + 1, end)) {
      stores[i].writtenWord(word, selection.words, word, false);
    }
  }
}

function emptySelection({ capacity, entities }: Storage): Selection {
  return new Selection(allocate(Int32Array, wordsFor(capacity)), entities);
}

interface ChangeReads {
  /** Runs before each consuming read, and may refuse it by throwing. */
  guard: ((matcher: Matcher) => void) | null;
  /** Hears of each new query with a change filter. */
  made: ((matcher: Matcher) => void) | null;
}

export const changeReads = /* @__PURE__ */ new Extension<ChangeReads, Storage>(() => ({ guard: null, made: null }));

/** The matches of `base` that have news. The world keeps no reference to it, so a dropped one costs nothing. */
class ChangeQuery extends LiveQuery {
  private readonly cursors: Cursor[];
  /** Apart from `selection`, so that `count` and `single` never disturb a result that a loop is still reading. */
  private readonly peeked: Selection;
  private readonly reads: ChangeReads;

  constructor(
    private readonly base: LiveQuery,
    matcher: Matcher,
  ) {
    super(base.storage, matcher, base.scratch, emptySelection(base.storage));
    const { storage } = base;
    this.peeked = emptySelection(storage);
    this.reads = changeReads.of(storage);
    this.cursors = matcher.clauses.filter((clause) => clause.track).map((clause) => cursorOf(storage, clause));
    this.reads.made?.(matcher);
  }

  peek(): Selection {
    return this.collect(this.peeked);
  }

  override select(): Selection {
    this.reads.guard?.(this.matcher);
    this.collect(this.selection);
    for (let i = 0; i < this.cursors.length; i++) this.cursors[i].consume();
    return this.selection;
  }

  override mostMatches(): number {
    return this.base.mostMatches();
  }

  override has(entity: Entity): boolean {
    let news = super.has(entity);
    for (let i = 0; i < this.cursors.length; i++) news &&= this.cursors[i].isNew(this.storage.entities.slot(entity));
    return news;
  }

  private collect(into: Selection): Selection {
    const from = this.base.peek();
    const end = this.storage.entities.topWord;
    const { words } = into;
    // Not up to `end`, which a restore may have lowered.
    for (let word = -1; into.size > 0; ) {
      word = into.nextWord(word + 1, words.length);
      words[word] = 0;
      into.noteChange(word);
    }
    for (let word = from.nextWord(0, end); word >= 0; word = from.nextWord(word + 1, end)) {
      words[word] = from.words[word];
      for (let i = 0; i < this.cursors.length; i++) this.cursors[i].sift(words, word);
      if (words[word] !== 0) into.noteChange(word);
    }
    return into;
  }
}

function track(base: LiveQuery, matcher: Matcher): LiveQuery {
  return new ChangeQuery(base, matcher);
}

/** `second` may be an index, as in `components.map(Changed)`. */
function changeFilter(test: Test, component: Component, second: unknown): Filter {
  if (second !== undefined && typeof second !== 'number') {
    throwBadArgument('A second argument of `Added` or `Changed`', 'a term of its own', second);
  }
  return filter(test, [component], track);
}

/** Matches entities that gained this component since the query was last iterated. */
export function Added(component: Component): Filter;
export function Added(component: Component, second?: unknown): Filter {
  return changeFilter(Test.Added, component, second);
}

/** Matches entities where this component was inserted, `set` or marked changed since the query was last iterated. */
export function Changed(component: Component): Filter;
export function Changed(component: Component, second?: unknown): Filter {
  return changeFilter(Test.Changed, component, second);
}
