import type { Component } from '../api/component.js';
import type { Entity } from '../api/entity.js';
import type { Filter } from '../api/query.js';
import { allocate, throwBadArgument } from '../errors.js';
import { wordsFor } from '../storage/bits.js';
import { Extension } from '../storage/keyed.js';
import type { Storage } from '../storage/storage.js';
import type { Store } from '../storage/store.js';
import { type ChangeCursor, type Cursor, cursorOf } from './news.js';
import { LiveQuery } from './query.js';
import { Selection } from './selection.js';
import { GrowingList, type SlotList } from './slot-list.js';
import { type Clause, Disabled, filter, Test } from './terms.js';

/** For code that has written these components' columns on a whole selection, whose words are all below `end`. */
export function markWritten(stores: readonly Store[], selection: Selection, end: number): void {
  for (let i = 0; i < stores.length; i++) {
    if (stores[i].watchers.length === 0) continue;
    for (let word = selection.nextWord(0, end); word >= 0; word = selection.nextWord(word + 1, end)) {
      stores[i].writtenWord(word, selection.words, word, false);
    }
  }
}

function emptySelection(list: SlotList): Selection {
  return new Selection(allocate(Int32Array, wordsFor(list.entities.capacity)), list);
}

interface ChangeReads {
  /** Runs before each consuming read, and may refuse it by throwing. */
  guard: ((query: ChangeQuery) => void) | null;
  /** Each hears of each new query with a change filter. */
  readonly made: ((query: ChangeQuery) => void)[];
}

export const changeReads = /* @__PURE__ */ new Extension<ChangeReads, Storage>(() => ({ guard: null, made: [] }));

/** The matches of `base` that have news. The world keeps no reference to it, so a dropped one costs nothing. */
export class ChangeQuery extends LiveQuery {
  override readonly tracksChanges = true;
  /** One for each `Added` and `Changed`. */
  readonly leaves: ChangeCursor[] = [];
  /** `Disabled`, if the query leaves out its members. */
  private readonly hidden: Store | null;
  private readonly cursors: Cursor[];
  /** Apart from `selection`, so that `count` and `single` never disturb a result that a loop is still reading. */
  private readonly peeked: Selection;
  private readonly reads: ChangeReads;

  constructor(
    private readonly base: LiveQuery,
    readonly clauses: readonly Clause[],
  ) {
    super(base.storage, base.matcher, base.scratch, emptySelection(base.scratch.newList(base.storage.entities)));
    const { storage } = base;
    this.peeked = emptySelection(new GrowingList(storage.entities));
    this.reads = changeReads.of(storage);
    this.cursors = clauses.filter((clause) => clause.track).map((clause) => cursorOf(storage, clause, this.leaves));
    this.hidden = base.matcher.none.find(({ definition }) => definition.component === Disabled) ?? null;
    for (const hear of this.reads.made) hear(this);
  }

  peek(): Selection {
    return this.collect(this.peeked);
  }

  override select(): Selection {
    this.reads.guard?.(this);
    // Room first: a refusal must not consume the news.
    this.selection.list.reserve(this.collect(this.selection).size);
    for (let i = 0; i < this.leaves.length; i++) this.leaves[i].consume(this.hidden);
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

function track(base: LiveQuery, clauses: readonly Clause[]): LiveQuery {
  return new ChangeQuery(base, clauses);
}

/** `second` may be an index, as in `components.map(Changed)`. */
function changeFilter(test: Test, component: Component, second: unknown): Filter {
  if (second !== undefined && typeof second !== 'number') {
    throwBadArgument('A second argument of `Added` or `Changed`', 'a term of its own', second);
  }
  return filter(test, component, track);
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
