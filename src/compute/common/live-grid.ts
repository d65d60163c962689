import type { Query } from '../../core/api/query.js';
import { Branded } from '../../core/errors.js';
import type { Core } from '../../internal/core.js';
import { type LiveQuery, SlotList, type Store } from '../../internal/data.js';
import { bucketsFor, type CellSorter, SPARE_ENTRIES } from './cell-sorter.js';
import type { MatchList } from './match-list.js';
import type { Search, Surroundings } from './search.js';
import type { Threads } from './threads.js';

/** The matches of a query, sorted by where they are. */
export interface Grid {
  /** Catches up with the world. As with `matches()`, call it in the step. */
  update(): Search;
}

/** What `hookwright/spatial` brings, so that kernels and pools do not hold its code. */
export interface GridParts {
  readonly list: MatchList;
  newSorter(): CellSorter;
  newSearch(grid: LiveGrid): Search;
}

/** What a `Grid` is at run time. */
export class LiveGrid extends Branded implements Grid, Surroundings {
  readonly sorter: CellSorter;
  readonly found: SlotList;
  readonly handles: Int32Array;
  private readonly search: Search;
  private visitors: CellSorter | null = null;
  /** `entities.deaths` and the revision of the world's clock at the last `update`. */
  private deaths = 0;
  private revision = 0;

  constructor(
    readonly core: Core,
    readonly query: LiveQuery,
    /** The component that has the positions. */
    readonly store: Store,
    private readonly parts: GridParts,
  ) {
    super();
    this.sorter = parts.newSorter();
    this.found = new SlotList(core.entities, core.arena.allocate(Int32Array, core.capacity + SPARE_ENTRIES));
    this.handles = core.entities.handles;
    this.search = parts.newSearch(this);
  }

  update(): Search {
    this.updateOn(null);
    return this.search;
  }

  updateOn(threads: Threads | null): void {
    const { query } = this;
    const { list } = this.parts;
    const { entities } = this.core;
    list.update(query.peek().words, entities.topWord);
    this.sorter.update(list, bucketsFor(list.count), threads);
    this.deaths = entities.deaths;
    this.revision = query.storage.clock.revision;
  }

  /** What puts the matches of a kernel's query in the order of this grid's buckets. */
  sorterFor(query: LiveQuery): CellSorter {
    if (query === this.query) return this.sorter;
    this.visitors ??= this.parts.newSorter();
    return this.visitors;
  }

  begin(): boolean {
    const { entities } = this.core;
    if (entities.restoredAt > this.deaths) this.update();
    this.found.stamp();
    return entities.deaths !== this.deaths || this.query.storage.clock.revision !== this.revision;
  }

  isGone(slot: number): boolean {
    const { diedAt, emptiedAt } = this.core.entities;
    if (diedAt[slot] > this.deaths || emptiedAt[slot >> 5] > this.deaths) return true;
    return (this.query.peek().words[slot >> 5] & (1 << slot)) === 0;
  }

  wordsOf(query: Query): Int32Array {
    return this.core.queryOf(query).peek().words;
  }
}
