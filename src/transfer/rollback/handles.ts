import type { Entity } from '../../core/api/entity.js';
import { NO_ENTITY } from '../../core/schema/entity.js';
import type { Entities } from '../../internal/data.js';
import type { AllocatorWords } from '../../internal/rollback-core.js';
import { Blocks, Members, type NumberColumn, withRoom } from './blocks.js';

/**
 * The handles and the allocator in one checkpoint. `top` ends at the last word that has been used, so that worlds
 * which differ only in what undone ticks opened have equal checkpoints. `blocks.ints` is indexed by slot.
 */
export class Handles implements AllocatorWords {
  top = 0;
  count = 0;
  alive: Int32Array = new Int32Array(0);
  resting: Int32Array = new Int32Array(0);
  /** Every slot below `top`. */
  readonly slots = new Members();
  readonly blocks = new Blocks();

  /** Makes room for `top` words, which the caller then writes. */
  open(top: number): void {
    this.alive = withRoom(this.alive, top);
    this.resting = withRoom(this.resting, top);
    this.top = top;
    if (this.slots.end === top) return;
    this.slots.open(top).fill(-1);
    this.slots.place(top);
  }

  /** The world must be at rest, so that no slot is reserved. */
  save(entities: Entities, column: NumberColumn): void {
    const { free, resting, capacity } = entities;
    let top = entities.topWord;
    while (top > 0 && isUnused(entities, top - 1)) top--;
    this.open(top);
    const { alive, resting: kept } = this;
    for (let word = 0; word < top; word++) {
      alive[word] = ~(free[word] | resting[word]);
      kept[word] = resting[word];
    }
    if (top << 5 > capacity) this.alive[top - 1] &= ~(-1 << capacity);
    this.count = entities.count;
    column.save(this.slots, this.blocks);
  }

  at(slot: number): Entity {
    return slot >> 5 < this.top && this.blocks.ints[slot] > 0
      ? (this.blocks.ints[slot] as unknown as Entity)
      : NO_ENTITY;
  }
}

function isUnused({ handles, resting, capacity }: Entities, word: number): boolean {
  for (let slot = word << 5, end = Math.min(capacity, slot + 32); slot < end; slot++) {
    if (handles[slot] !== ~slot) return false;
  }
  return resting[word] === 0;
}
