import { allocate } from '../../core/errors.js';
import type { Core } from '../../internal/core.js';
import { Extension, type OrderedQuery, type Relation } from '../../internal/data.js';
import type { MatchList } from '../common/match-list.js';
import { isResident } from '../common/query-lists.js';

const enum Tile {
  /** A tile has 2 to this power of slots. */
  Bits = 16,
  /** How many levels it has. Deeper matches go on into the levels of the next tiles. */
  Levels = 8,
}

/**
 * The matches of a `byDepth` order, in the arena, in levels: each comes in a later one than its parent, and the slots
 * of a level ascend. Only a parent that matches counts, since a kernel writes to no other.
 *
 * A large world is cut into tiles of slots, each of which starts at a later level. So the generations of one tile are
 * taken in turn, while its columns are in the cache. Some levels are then empty.
 */
export class Levels {
  readonly slots: Int32Array;
  /** Where each level ends in `slots`. */
  readonly ends: Int32Array;
  count = 0;
  /** By slot: 0 if it does not match, its level counted from 1, or -1 until that is known. All 0 between updates. */
  private readonly levels: Int32Array;
  private readonly path: Int32Array;
  private order: OrderedQuery | null = null;
  private revision = 0;

  constructor(private readonly core: Core) {
    this.slots = core.arena.allocate(Int32Array, core.capacity);
    this.ends = allocate(Int32Array, core.capacity + 1 + Tile.Levels * (core.capacity >> Tile.Bits));
    this.levels = allocate(Int32Array, core.capacity);
    this.path = allocate(Int32Array, core.capacity);
  }

  update(order: OrderedQuery, matches: MatchList): void {
    const { entities } = this.core;
    const { lists } = this.core.linksOf(order.ranking.relation as Relation);
    const revision = matches.revision + lists.revision + entities.restoredAt;
    if (order === this.order && revision === this.revision) return;
    this.order = order;
    this.revision = revision;
    this.measure(matches, lists.owner as unknown as Int32Array);
    this.sort(matches);
  }

  /** Finds each match's level, and counts level `n` in `ends[n]`. */
  private measure({ slots, count }: MatchList, parents: Int32Array): void {
    const { levels, path, ends } = this;
    const { slotMask } = this.core.entities;
    ends.fill(0, 0, this.count + 1);
    let deepest = 0;
    for (let k = 0; k < count; k++) levels[slots[k]] = -1;
    for (let k = 0; k < count; k++) {
      let slot = slots[k];
      let level = levels[slot];
      let length = 0;
      for (; level < 0; length++) {
        const parent = parents[slot];
        path[length] = slot;
        slot = parent & slotMask;
        level = parent === 0 ? 0 : levels[slot];
      }
      while (length > 0) {
        slot = path[--length];
        level = Math.max(level, Tile.Levels * (slot >> Tile.Bits)) + 1;
        levels[slot] = level;
        ends[level]++;
      }
      if (level > deepest) deepest = level;
    }
    this.count = deepest;
  }

  private sort({ slots, count }: MatchList): void {
    const { levels, ends } = this;
    for (let level = 1; level <= this.count; level++) ends[level] += ends[level - 1];
    for (let k = 0; k < count; k++) {
      const slot = slots[k];
      this.slots[ends[levels[slot] - 1]++] = slot;
      levels[slot] = 0;
    }
  }
}

const known = /* @__PURE__ */ new Extension<WeakMap<object, Levels>, Core>(() => new WeakMap());

/** The arena never frees, so the orders of queries that are not resident share one. */
export function levelsOf(core: Core, order: OrderedQuery): Levels {
  const byOrder = known.of(core);
  const key = isResident(core, order.query) ? order : core;
  if (!byOrder.has(key)) byOrder.set(key, new Levels(core));
  return byOrder.get(key) as Levels;
}
