import type { Entity } from '../../core/api/entity.js';
import type { Matches, Ordered } from '../../core/api/query.js';
import { Branded, requireFunction } from '../../core/errors.js';
import type { WorldState } from '../../core/lifecycle/state.js';
import type { LiveQuery } from '../../core/query/query.js';
import type { Selection } from '../../core/query/selection.js';
import { GrowingList, type Listed, type SlotList } from '../../core/query/slot-list.js';
import { NO_ENTITY } from '../../core/schema/entity.js';
import { resized } from '../../core/storage/bits.js';
import type { Relation } from '../relations/relation.js';
import { type Sorter, sorters } from './sorter.js';

/** What decides an order: for each slot, one or two unsigned 32-bit words. */
export interface Ranking {
  readonly words: number;
  /** The link whose ancestors come first, for `byDepth`. */
  readonly relation?: Relation;
  /** Whether no rank can have changed since the last `write`. */
  isCurrent(): boolean;
  /** Writes one word of each slot's rank to `keys`. Word 0 is the least significant. */
  write(word: number, slots: Int32Array, count: number, keys: Int32Array): void;
}

/**
 * Sorts afresh from the ascending matches, so ties go by slot and the order owes nothing to the past. It keeps the last
 * matches and their ranks only to see that nothing has changed.
 */
export class OrderedQuery extends Branded implements Ordered, Listed {
  /** Moves whenever the list is rewritten. */
  revision = 0;
  private readonly sorter: Sorter;
  private readonly list: GrowingList;
  private lastSlots: Int32Array;
  /** By word. */
  private lastKeys: Int32Array[];
  /** What the list was made from, and its revision then. */
  private source: Selection | null = null;
  private sourceRevision = 0;

  constructor(
    readonly query: LiveQuery,
    readonly ranking: Ranking,
  ) {
    super();
    this.sorter = sorters.of(query.storage);
    this.list = new GrowingList(query.storage.entities);
    this.lastSlots = this.list.slots;
    this.lastKeys = new Array(ranking.words).fill(this.lastSlots);
  }

  matches(): Matches {
    return this.select();
  }

  /** The present order, which a change filter will not report again. */
  select(): SlotList {
    // Room first: a refusal must not consume a change filter's news.
    this.reserve(this.query.mostMatches());
    return this.update(this.query.select());
  }

  '~list'(): SlotList {
    const selection = this.query.peek();
    this.reserve(selection.size);
    return this.update(selection);
  }

  first(): Entity {
    const { slots, count, entities } = this['~list']();
    return count === 0 ? NO_ENTITY : entities.at(slots[0]);
  }

  count(): number {
    return this.query.count();
  }

  each(visit: (entity: Entity, slot: number) => void): void {
    requireFunction('The visitor', visit);
    const { scratch, matcher, storage } = this.query;
    const { handles, slotMask } = storage.entities;
    const visits = scratch.withRoom(this.query.mostMatches());
    const { slots, count } = this.select();
    const start = scratch.top;
    for (let k = 0; k < count; k++) visits[start + k] = handles[slots[k]];
    scratch.top += count;
    try {
      for (let k = start; k < start + count; k++) {
        const slot = visits[k] & slotMask;
        if (handles[slot] === visits[k] && matcher.has(slot)) visit(visits[k] as unknown as Entity, slot);
      }
    } finally {
      scratch.top = start;
    }
  }

  private update(selection: Selection): SlotList {
    const { slots, count } = selection.matches();
    const isSame = selection === this.source && selection.revision === this.sourceRevision;
    if (!isSame || !this.ranking.isCurrent()) this.sort(slots, count);
    this.source = selection;
    this.sourceRevision = selection.revision;
    this.list.stamp();
    return this.list;
  }

  private sort(slots: Int32Array, count: number): void {
    const { sorter, ranking, list } = this;
    let isStale = copy(slots, this.lastSlots, count) || count !== list.count;
    for (let word = ranking.words - 1; word >= 0; word--) {
      ranking.write(word, slots, count, sorter.keys);
      if (copy(sorter.keys, this.lastKeys[word], count)) isStale = true;
    }
    if (!isStale) return;
    copy(slots, sorter.slots, count);
    for (let word = 0; word < ranking.words; word++) {
      if (word > 0) ranking.write(word, sorter.slots, count, sorter.keys);
      sorter.sort(count);
    }
    copy(sorter.slots, list.slots, count);
    list.count = count;
    this.revision++;
  }

  private reserve(count: number): void {
    this.sorter.reserve(count);
    if (count > this.lastSlots.length) this.resize(count);
  }

  private resize(count: number): void {
    const { list } = this;
    list.reserve(count);
    const grown = [this.lastSlots, ...this.lastKeys].map((last) => resized(last, list.slots.length));
    [this.lastSlots, ...this.lastKeys] = grown;
  }
}

/** Null unless it is from `sorted` or `byDepth`. */
export function orderOf(given: unknown): OrderedQuery | null {
  return given instanceof OrderedQuery ? given : null;
}

/** Says whether that changed anything. A `subarray` for `set` would be garbage. */
function copy(from: Int32Array, to: Int32Array, count: number): boolean {
  let difference = 0;
  for (let k = 0; k < count; k++) {
    difference |= to[k] ^ from[k];
    to[k] = from[k];
  }
  return difference !== 0;
}

/** Orders of one kind, by query and by what they go by, so that asking twice gives the same one. */
export class Orders {
  private readonly byQuery = new WeakMap<LiveQuery, Map<object, Ordered>>();

  find(query: LiveQuery, by: object): Ordered | undefined {
    return this.byQuery.get(query)?.get(by);
  }

  add(query: LiveQuery, by: object, ranking: Ranking): Ordered {
    const state = query.storage as WorldState;
    const ordered = new OrderedQuery(query, ranking);
    state.guardMatches?.(ordered);
    this.byQuery.set(query, (this.byQuery.get(query) ?? new Map()).set(by, ordered));
    return ordered;
  }
}
