import type { Component } from '../schema/component.js';
import type { Entity } from '../schema/entity.js';
import { lowestBit, wordsFor } from '../storage/bits.js';
import type { Storage } from '../storage/storage.js';
import { type ChangeTicks, Flag, type Store } from '../storage/store.js';
import type { Matcher } from './matcher.js';
import { LiveQuery } from './query.js';
import { Selection } from './selection.js';
import { type Filter, filter, Test } from './terms.js';

/**
 * When each row of one component was added and last changed. Ticks are doubles that stay in typed arrays, so they are
 * never boxed and never wrap: at a million reads a second they are exact for 285 years.
 */
class Ticks implements ChangeTicks {
  /** One entry: the tick that a change gets. Each consuming read moves it on. */
  readonly now = Float64Array.of(1);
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

  stampSlot(slot: number, isNew: boolean): void {
    const tick = this.now[0];
    this.latest[slot >> 5] = tick;
    this.changed[slot] = tick;
    if (isNew) this.added[slot] = tick;
  }

  stamp(word: number, words: Int32Array, isNew: boolean): void {
    for (let left = words[word] & this.members[word]; left !== 0; left &= left - 1) {
      this.stampSlot((word << 5) | lowestBit(left), isNew);
    }
  }
}

/** One `Added` or `Changed` term of one query. */
class Watch {
  private readonly ticks: Ticks;
  private readonly stamps: Float64Array;
  /** One entry: the tick of the last consuming read. Rows from before tracking began have tick 0, which is later. */
  private readonly since = Float64Array.of(-1);

  constructor(storage: Storage, store: Store, test: Test) {
    store.ticks ??= new Ticks(storage, store.words);
    store.raise(Flag.Tracked);
    this.ticks = store.ticks as Ticks;
    this.stamps = test === Test.Added ? this.ticks.added : this.ticks.changed;
  }

  isNew(slot: number): boolean {
    return this.stamps[slot] > this.since[0];
  }

  /** Clears the slots of one word that have no news. */
  sift(words: Int32Array, word: number): void {
    let kept = 0;
    for (let left = this.ticks.latest[word] > this.since[0] ? words[word] : 0; left !== 0; left &= left - 1) {
      if (this.isNew((word << 5) | lowestBit(left))) kept |= left & -left;
    }
    words[word] = kept;
  }

  consume(): void {
    this.since[0] = this.ticks.now[0]++;
  }
}

/** For code that has written these components' columns on a whole selection, whose words are all below `end`. */
export function markWritten(stores: readonly Store[], selection: Selection, end: number): void {
  for (let i = 0; i < stores.length; i++) {
    const { ticks } = stores[i];
    if (ticks === null) continue;
    for (let word = selection.nextWord(0, end); word >= 0; word = selection.nextWord(word + 1, end)) {
      ticks.stamp(word, selection.words, false);
    }
  }
}

function emptySelection({ capacity }: Storage): Selection {
  return new Selection(new Int32Array(wordsFor(capacity)), capacity);
}

/** The matches of `base` that have news. The world keeps no reference to it, so a dropped one costs nothing. */
class ChangeQuery extends LiveQuery {
  private readonly watches: Watch[];
  /** Apart from `selection`, so that `count` and `single` never disturb a result that a loop is still reading. */
  private readonly peeked: Selection;

  constructor(
    private readonly base: LiveQuery,
    matcher: Matcher,
  ) {
    super(base.storage, matcher, base.scratch, emptySelection(base.storage));
    const { storage } = base;
    this.peeked = emptySelection(storage);
    this.watches = matcher.clauses
      .filter((clause) => clause.track)
      .map(({ definitions, test }) => new Watch(storage, storage.storeOf(definitions[0]), test));
  }

  peek(): Selection {
    return this.collect(this.peeked);
  }

  override select(): Selection {
    this.collect(this.selection);
    for (let i = 0; i < this.watches.length; i++) this.watches[i].consume();
    return this.selection;
  }

  override has(entity: Entity): boolean {
    const slot = this.storage.entities.slot(entity);
    let news = super.has(entity);
    for (let i = 0; i < this.watches.length; i++) news &&= this.watches[i].isNew(slot);
    return news;
  }

  private collect(into: Selection): Selection {
    const from = this.base.peek();
    const end = this.storage.entities.topWord;
    const { words } = into;
    for (let word = into.nextWord(0, end); word >= 0; word = into.nextWord(word + 1, end)) {
      words[word] = 0;
      into.noteChange(word);
    }
    for (let word = from.nextWord(0, end); word >= 0; word = from.nextWord(word + 1, end)) {
      words[word] = from.words[word];
      for (let i = 0; i < this.watches.length; i++) this.watches[i].sift(words, word);
      if (words[word] !== 0) into.noteChange(word);
    }
    return into;
  }
}

function track(base: LiveQuery, matcher: Matcher): LiveQuery {
  return new ChangeQuery(base, matcher);
}

/** Matches entities that gained this component since the query was last iterated. */
export function Added(component: Component): Filter {
  return filter(Test.Added, [component], track);
}

/** Matches entities where this component was inserted, `set` or marked changed since the query was last iterated. */
export function Changed(component: Component): Filter {
  return filter(Test.Changed, [component], track);
}
