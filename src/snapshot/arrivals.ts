import { throwWorldFull } from '../errors.js';
import type { WorldState } from '../lifecycle/state.js';
import { type Entity, entityFromNumber, entityToNumber, NO_ENTITY } from '../schema/entity.js';
import type { Entities } from '../storage/entities.js';
import type { LoadContext } from './codec.js';
import type { Saved } from './parse.js';
import { isAscending, Roster } from './roster.js';

/**
 * The new handles of a snapshot's entities, by index. They are reserved first, so that codecs and migrations can be
 * given them, and are then all redeemed or all given back.
 */
export class Arrivals {
  readonly roster: Roster;
  readonly handles: Int32Array;
  readonly bySaved = new Map<Entity, Entity>();
  readonly context: LoadContext;

  constructor(
    private readonly state: WorldState,
    saved: Saved,
  ) {
    const { entities } = state;
    const count = saved.handles.length;
    if (count > entities.spare) throwWorldFull(entities.capacity, count, entities.spare);
    const handles = new Int32Array(count);
    const slots = new Int32Array(count);
    reserveAll(entities, handles, slots);
    // Slots that were resting come last, wherever they lie.
    if (!isAscending(slots)) handles.sort((a, b) => (a & entities.slotMask) - (b & entities.slotMask));
    this.roster = new Roster(slots);
    this.handles = handles;

    const { bySaved } = this;
    fill(bySaved as unknown as Map<number, number>, saved.handles, handles);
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

  /** Each slot is released under its previous generation, so later spawns get the handles that they would have got. */
  giveBack(): void {
    const { entities, observers } = this.state;
    for (let index = 0; index < this.handles.length; index++) {
      const entity = this.at(index);
      const slot = entities.slot(entity);
      entities.redeem(entity);
      entities.handles[slot] -= entities.slotMask + 1;
      entities.release(slot);
      observers?.detachAllOf(entity);
    }
  }
}

function reserveAll(entities: Entities, handles: Int32Array, slots: Int32Array): void {
  for (let index = 0; index < handles.length; index++) {
    const entity = entities.reserve();
    handles[index] = entityToNumber(entity);
    slots[index] = entities.slot(entity);
  }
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
