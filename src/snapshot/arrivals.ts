import type { WorldState } from '../lifecycle/state.js';
import { type Entity, entityFromNumber, entityToNumber, NO_ENTITY } from '../schema/entity.js';
import { chooseHeirs, type Entities, unreserve } from '../storage/entities.js';
import type { LoadContext } from './codec.js';
import { throwNoRoom } from './errors.js';
import type { Saved } from './parse.js';
import { isAscending, Roster } from './roster.js';

/**
 * The new handles of a snapshot's entities, by index. They are reserved first, so that codecs and migrations can be
 * given them, and are then all redeemed or all given back. With `replace`, those whose slots are still in use are
 * only chosen, and `vacate` reserves them.
 */
export class Arrivals {
  readonly roster: Roster;
  readonly handles: Int32Array;
  readonly bySaved = new Map<Entity, Entity>();
  readonly context: LoadContext;

  constructor(
    private readonly state: WorldState,
    saved: Saved,
    replace: boolean,
  ) {
    const { entities } = state;
    const count = saved.handles.length;
    const room = entities.spare + (replace ? entities.count : 0);
    if (count > room) throwNoRoom(count, room, entities.capacity, replace);
    const handles = new Int32Array(count);
    const slots = new Int32Array(count);
    const heirs = replace ? chooseHeirs(entities, count) : [];
    handles.set(heirs);
    reserveFrom(entities, handles, heirs.length);
    fillSlots(slots, handles, entities.slotMask);
    // Heirs come first, and slots that were resting last, wherever they lie.
    const isSorted = isAscending(slots);
    this.roster = new Roster(slots);
    this.handles = isSorted ? handles : inSlotOrder(handles, this.roster, entities.slotMask);

    const { bySaved } = this;
    fill(bySaved as unknown as Map<number, number>, saved.handles, this.handles);
    this.context = { version: saved.version, remap: (entity) => bySaved.get(entity) ?? NO_ENTITY };
  }

  at(index: number): Entity {
    return entityFromNumber(this.handles[index]);
  }

  /** -1 unless it is one of the new handles. */
  indexOf(entity: Entity): number {
    const index = this.roster.indexOf(this.state.entities.slot(entity));
    return index >= 0 && this.at(index) === entity ? index : -1;
  }

  /** A saved `entityRef` column as new handles. */
  resolve(references: Int32Array): Int32Array {
    return lookUp(references, this.handles);
  }

  redeem(): void {
    const { entities, living } = this.state;
    const { words, firstWord } = this.roster;
    redeemAll(entities, this.handles);
    for (let word = 0; word < words.length; word++) if (words[word] !== 0) living?.flip(firstWord + word, words[word]);
  }

  giveBack(): void {
    const { entities, observers } = this.state;
    for (let index = 0; index < this.handles.length; index++) {
      const entity = this.at(index);
      if (!entities.isReserved(entity)) continue;
      unreserve(entities, entity);
      observers?.detachAllOf(entity);
    }
  }
}

function reserveFrom(entities: Entities, handles: Int32Array, start: number): void {
  for (let index = start; index < handles.length; index++) handles[index] = entityToNumber(entities.reserve());
}

function fillSlots(slots: Int32Array, handles: Int32Array, slotMask: number): void {
  for (let index = 0; index < handles.length; index++) slots[index] = handles[index] & slotMask;
}

function inSlotOrder(handles: Int32Array, roster: Roster, slotMask: number): Int32Array {
  const sorted = new Int32Array(handles.length);
  for (let k = 0; k < handles.length; k++) sorted[roster.indexOf(handles[k] & slotMask)] = handles[k];
  return sorted;
}

function redeemAll(entities: Entities, handles: Int32Array): void {
  for (let index = 0; index < handles.length; index++) entities.redeem(entityFromNumber(handles[index]));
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
