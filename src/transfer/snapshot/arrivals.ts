import type { Entity } from '../../core/api/entity.js';
import { allocate, throwBadArgument } from '../../core/errors.js';
import { entityFromNumber, entityToNumber, NO_ENTITY } from '../../core/schema/entity.js';
import type { Core } from '../../internal/core.js';
import { type Entities, nextHandles, type Rewriter } from '../../internal/data.js';
import type { LoadContext } from '../shared/codec.js';
import { throwNoRoom } from './errors.js';
import type { Saved } from './parse.js';
import { isAscending, SlotIndex } from './slot-index.js';

/**
 * The new handles of a snapshot's entities, by index. They are reserved first, so that codecs and migrations can be
 * given them, and are then all redeemed or all given back. With `replace`, those whose slots are still in use are
 * only chosen, and `Departures` reserves them.
 */
export class Arrivals {
  readonly slotIndex: SlotIndex;
  readonly handles: Int32Array;
  readonly bySaved = new Map<Entity, Entity>();
  readonly context: LoadContext;

  /** `kept` has the slots that `replace` spares, and is null without it. */
  constructor(
    private readonly core: Core,
    saved: Saved,
    kept: ReadonlySet<number> | null,
  ) {
    const { entities } = core;
    const count = saved.handles.length;
    const room = entities.spare + (kept === null ? 0 : entities.count - kept.size);
    if (count > room) throwNoRoom(count, room, entities.capacity, kept !== null);
    const handles = allocate(Int32Array, count);
    const slots = allocate(Int32Array, count);
    reserveFrom(entities, handles, kept === null ? 0 : nextHandles(entities, handles, kept));
    this.handles = handles;
    try {
      fillSlots(slots, handles, entities.slotMask);
      // Inherited slots come first, and slots that were resting last, wherever they lie.
      const isSorted = isAscending(slots);
      this.slotIndex = new SlotIndex(slots);
      if (!isSorted) this.handles = inSlotOrder(handles, this.slotIndex, entities.slotMask);
    } catch (error) {
      this.giveBack();
      throw error;
    }
    fill(this.bySaved as unknown as Map<number, number>, saved.handles, this.handles);
    this.context = { version: saved.version, remap: (entity) => this.remap(entity) };
  }

  private remap(saved: Entity): Entity {
    // A missing value is no entity. A handle that is still text would pass for one that was not saved.
    if (typeof (saved ?? 0) !== 'number') throwBadArgument('The argument of `remap`', 'a saved handle', saved);
    return this.bySaved.get(saved) ?? NO_ENTITY;
  }

  at(index: number): Entity {
    return entityFromNumber(this.handles[index]);
  }

  /** -1 unless it is one of the new handles. */
  indexOf(entity: Entity): number {
    const index = this.slotIndex.indexOf(this.core.entities.slot(entity));
    return index >= 0 && this.at(index) === entity ? index : -1;
  }

  /** A saved `entityRef` column as new handles. */
  resolve(references: Int32Array): Int32Array {
    return lookUp(references, this.handles);
  }

  redeem(rewriter: Rewriter): void {
    redeemAll(rewriter, this.handles);
  }

  giveBack(): void {
    for (let index = 0; index < this.handles.length; index++) {
      if (this.core.entities.isReserved(this.at(index))) this.core.giveBack(this.at(index));
    }
  }
}

function reserveFrom(entities: Entities, handles: Int32Array, start: number): void {
  for (let index = start; index < handles.length; index++) handles[index] = entityToNumber(entities.reserve());
}

function fillSlots(slots: Int32Array, handles: Int32Array, slotMask: number): void {
  for (let index = 0; index < handles.length; index++) slots[index] = handles[index] & slotMask;
}

function inSlotOrder(handles: Int32Array, slotIndex: SlotIndex, slotMask: number): Int32Array {
  const sorted = allocate(Int32Array, handles.length);
  for (let k = 0; k < handles.length; k++) sorted[slotIndex.indexOf(handles[k] & slotMask)] = handles[k];
  return sorted;
}

function redeemAll(rewriter: Rewriter, handles: Int32Array): void {
  for (let index = 0; index < handles.length; index++) rewriter.redeem(entityFromNumber(handles[index]));
}

function lookUp(references: Int32Array, handles: Int32Array): Int32Array {
  const found = allocate(Int32Array, references.length);
  for (let row = 0; row < references.length; row++)
    if (references[row] !== 0) found[row] = handles[references[row] - 1];
  return found;
}

function fill(map: Map<number, number>, keys: Int32Array, values: Int32Array): void {
  for (let index = 0; index < keys.length; index++) map.set(keys[index], values[index]);
}
