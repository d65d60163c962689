import type { Entity } from '../api/entity.js';
import type { LoadContext } from '../internal/codec.js';
import type { Core } from '../internal/core.js';
import { type Entities, nextHandles, type Rewriter } from '../internal/data.js';
import { entityFromNumber, entityToNumber, NO_ENTITY } from '../schema/entity.js';
import { throwNoRoom } from './errors.js';
import type { Saved } from './parse.js';
import { isAscending, SlotIndex } from './slot-index.js';

/**
 * The new handles of a snapshot's entities, by index. They are reserved first, so that codecs and migrations can be
 * given them, and are then all redeemed or all given back. With `replace`, those whose slots are still in use are
 * only chosen, and `despawnOld` reserves them.
 */
export class Arrivals {
  readonly slotIndex: SlotIndex;
  readonly handles: Int32Array;
  readonly bySaved = new Map<Entity, Entity>();
  readonly context: LoadContext;

  constructor(
    private readonly core: Core,
    saved: Saved,
    replace: boolean,
  ) {
    const { entities } = core;
    const count = saved.handles.length;
    const room = entities.spare + (replace ? entities.count : 0);
    if (count > room) throwNoRoom(count, room, entities.capacity, replace);
    const handles = new Int32Array(count);
    const slots = new Int32Array(count);
    const inherited = replace ? nextHandles(entities, count) : [];
    handles.set(inherited);
    reserveFrom(entities, handles, inherited.length);
    fillSlots(slots, handles, entities.slotMask);
    // Inherited slots come first, and slots that were resting last, wherever they lie.
    const isSorted = isAscending(slots);
    this.slotIndex = new SlotIndex(slots);
    this.handles = isSorted ? handles : inSlotOrder(handles, this.slotIndex, entities.slotMask);

    const { bySaved } = this;
    fill(bySaved as unknown as Map<number, number>, saved.handles, this.handles);
    this.context = { version: saved.version, remap: (entity) => bySaved.get(entity) ?? NO_ENTITY };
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
  const sorted = new Int32Array(handles.length);
  for (let k = 0; k < handles.length; k++) sorted[slotIndex.indexOf(handles[k] & slotMask)] = handles[k];
  return sorted;
}

function redeemAll(rewriter: Rewriter, handles: Int32Array): void {
  for (let index = 0; index < handles.length; index++) rewriter.redeem(entityFromNumber(handles[index]));
}

function lookUp(references: Int32Array, handles: Int32Array): Int32Array {
  const found = new Int32Array(references.length);
  for (let row = 0; row < references.length; row++)
    if (references[row] !== 0) found[row] = handles[references[row] - 1];
  return found;
}

function fill(map: Map<number, number>, keys: Int32Array, values: Int32Array): void {
  for (let index = 0; index < keys.length; index++) map.set(keys[index], values[index]);
}
