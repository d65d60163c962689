import type { Entity } from '../../core/api/entity.js';
import type { Matches } from '../../core/api/query.js';
import { allocate, requireFunction } from '../../core/errors.js';
import type { WorldState } from '../../core/lifecycle/state.js';
import type { LiveQuery } from '../../core/query/query.js';
import { guardMatches } from '../../core/world/strict.js';
import { type Sorter, sorters } from './sorter.js';

/** The matches of a query, in an order of their own. */
export interface Ordered {
  /** The slots in order, valid until the next structural change or the next read. The result is reused. */
  matches(): Matches;
  /** Visits the entities that match now and still do when their turn comes, in the order that they have now. */
  each(visit: (entity: Entity, slot: number) => void): void;
  count(): number;
}

/** What decides an order: for each slot, one or two unsigned 32-bit words. */
export interface Ranking {
  readonly words: number;
  /** Writes one word of each slot's rank to `keys`. Word 0 is the least significant. */
  write(word: number, slots: Int32Array, count: number, keys: Int32Array): void;
}

/**
 * Sorts afresh from the ascending matches, so ties go by slot and the order owes nothing to the past. It keeps the last
 * matches and their ranks only to see that nothing has changed.
 */
class OrderedQuery implements Ordered {
  private readonly sorter: Sorter;
  private readonly list: { slots: Int32Array; count: number } = { slots: allocate(Int32Array, 0), count: 0 };
  private lastSlots: Int32Array = this.list.slots;
  /** By word. */
  private lastKeys: Int32Array[];

  constructor(
    private readonly query: LiveQuery,
    private readonly ranking: Ranking,
  ) {
    this.sorter = sorters.of(query.storage);
    this.lastKeys = new Array(ranking.words).fill(this.lastSlots);
  }

  matches(): Matches {
    this.update();
    return this.list;
  }

  count(): number {
    return this.query.count();
  }

  each(visit: (entity: Entity, slot: number) => void): void {
    requireFunction('The visitor', visit);
    const { scratch, matcher, storage } = this.query;
    const { handles, slotMask } = storage.entities;
    const visits = scratch.withRoom(this.query.mostMatches());
    this.update();
    const { slots, count } = this.list;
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

  private update(): void {
    const { query, sorter, ranking, list } = this;
    // Room first: a refusal must not consume a change filter's news.
    const most = query.mostMatches();
    sorter.reserve(most);
    if (most > list.slots.length) this.resize(most + (most >> 1));
    const { slots, count } = query.select().matches();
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
  }

  private resize(room: number): void {
    const [slots, lastSlots, ...lastKeys] = [0, 1, ...this.lastKeys].map(() => allocate(Int32Array, room));
    this.list.slots = slots;
    this.list.count = 0;
    this.lastSlots = lastSlots;
    this.lastKeys = lastKeys;
  }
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
    if (state.settings.debug) guardMatches(state, ordered);
    this.byQuery.set(query, (this.byQuery.get(query) ?? new Map()).set(by, ordered));
    return ordered;
  }
}
