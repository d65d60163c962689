import type { Query } from '../../core/api/query.js';
import { Branded } from '../../core/errors.js';
import type { Core } from '../../internal/core.js';
import { GrowingList, type LiveQuery, type Store } from '../../internal/data.js';
import { bucketsFor, CellSorter, type Positions, type Sorting } from './cell-sorter.js';
import { isResident, MatchList, matchListOf } from './match-list.js';
import { CellSearch, type Search, type Surroundings } from './search.js';

/** The matches of a query, sorted by where they are. */
export interface Grid {
  /** Catches up with the world. As with `matches()`, call it in the step. */
  update(): Search;
}

/** What a `Grid` is at run time. */
export class LiveGrid extends Branded implements Grid, Surroundings {
  readonly sorter: CellSorter;
  readonly found: GrowingList;
  readonly handles: Int32Array;
  readonly list: MatchList;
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
    positions: Positions,
    scale: number,
  ) {
    super();
    this.sorter = new CellSorter(core, positions, scale);
    this.found = new GrowingList(core.entities);
    this.handles = core.entities.handles;
    this.list = isResident(core, query)
      ? matchListOf(core, query)
      : new MatchList(core.arena.allocate(Int32Array, core.capacity));
    this.search = new CellSearch(this.sorter.cells, this);
  }

  update(): Search {
    this.updateBy(this.sorter);
    return this.search;
  }

  updateBy(sorting: Sorting): void {
    const { list, query } = this;
    const { entities } = this.core;
    list.update(query.peek().words, entities.topWord);
    this.sorter.update(list, bucketsFor(list.count), sorting);
    this.deaths = entities.deaths;
    this.revision = query.storage.clock.revision;
  }

  /** What puts the matches of a kernel's query in the order of this grid's buckets. */
  sorterFor(query: LiveQuery): CellSorter {
    if (query === this.query) return this.sorter;
    this.visitors ??= new CellSorter(this.core, this.sorter.positions, this.sorter.cells.scale);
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
