import type { Link } from '../../core/api/component.js';
import type { Entity } from '../../core/api/entity.js';
import type { Ordered, Query } from '../../core/api/query.js';
import { allocate, throwBadArgument } from '../../core/errors.js';
import type { WorldState } from '../../core/lifecycle/state.js';
import { liveQueryOf } from '../../core/query/query.js';
import { NO_ENTITY } from '../../core/schema/entity.js';
import { definitionOf } from '../../core/schema/value.js';
import { COUNTER_MASK } from '../../core/storage/bitset.js';
import type { SourceLists } from '../relations/lists.js';
import { type Relation, relationOf } from '../relations/relation.js';
import { Orders, type Ranking } from './ordered.js';

/** Ranks by the number of ancestors, which each `write` works out anew, passing each entity once. */
class DepthRanking implements Ranking {
  readonly words = 1;
  private readonly parents: { readonly [slot: number]: Entity };
  /** Per slot, `floor` plus its depth. Anything lower is left from an earlier read. */
  private readonly levels: Int32Array;
  private floor = 1;
  private readonly lists: SourceLists;
  /** `changes()` at the last `write`. */
  private seen = -1;

  constructor(
    private readonly state: WorldState,
    readonly relation: Relation,
  ) {
    this.lists = relation.links.of(state).lists;
    this.parents = relation.links.of(state).parents;
    this.levels = allocate(Int32Array, state.capacity);
  }

  isCurrent(): boolean {
    return this.seen === this.changes();
  }

  /** Grows whenever a parent may have changed. */
  private changes(): number {
    return this.lists.revision + this.state.entities.restoredAt;
  }

  write(_word: number, slots: Int32Array, count: number, keys: Int32Array): void {
    const { levels, floor } = this;
    const parents = this.parents as unknown as Int32Array;
    const { slotMask } = this.state.entities;
    let highest = floor;
    this.seen = this.changes();
    for (let k = 0; k < count; k++) {
      const slot = slots[k];
      const parent = parents[slot];
      const above = parent === 0 ? floor - 1 : levels[parent & slotMask];
      const level = parent === 0 || above >= floor ? above + 1 : this.climb(slot);
      levels[slot] = level;
      keys[k] = level - floor;
      if (level > highest) highest = level;
    }
    this.floor = highest + 1;
    if (this.floor + levels.length < COUNTER_MASK) return;
    levels.fill(0);
    this.floor = 1;
  }

  /** Finds the level of a slot, and of its ancestors up to the first that has one. */
  private climb(slot: number): number {
    const { levels, floor, parents } = this;
    const { entities } = this.state;
    let steps = 0;
    let top = slot;
    for (; levels[top] < floor && parents[top] !== NO_ENTITY; steps++) top = entities.slot(parents[top]);
    const level = Math.max(floor, levels[top]) + steps;
    for (let step = 0, at = slot; step <= steps; step++, at = entities.slot(parents[at])) levels[at] = level - step;
    return level;
  }
}

const orders = /* @__PURE__ */ new Orders();

/** The query's matches by their number of ancestors, and then by slot, so that each comes after all of its own. */
export function byDepth(query: Query, link: Link): Ordered {
  const live = liveQueryOf(query);
  const definition = definitionOf(link);
  const relation = relationOf(definition);
  if (relation?.link !== definition || !relation.linkedDespawn) {
    throwBadArgument('The link', 'a `linkedDespawn` one such as ChildOf, which has no cycles', link);
  }
  return (
    orders.find(live, relation) ?? orders.add(live, relation, new DepthRanking(live.storage as WorldState, relation))
  );
}
