import type { Entity } from '../api/entity.js';
import { allocate } from '../errors.js';
import { type Entities, Handle } from './entities.js';

// Handles for whole sets of entities, as a load needs them. These are not methods, so that other programs leave them out.

/** The living slots, ascending. */
export function listAlive({ handles, free, count }: Entities): Int32Array {
  const slots = allocate(Int32Array, count);
  for (let slot = 0, index = 0; index < count; slot++) {
    if (handles[slot] > 0) slots[index++] = slot;
    else if (free[slot >> 5] === -1) slot |= 31;
  }
  return slots;
}

/** Undoes `reserve`. The slot goes back to its previous generation, so later spawns get the handles that they would have. */
export function unreserve(entities: Entities, entity: Entity): void {
  const slot = entities.slot(entity);
  entities.redeem(entity);
  entities.handles[slot] -= entities.slotMask + 1;
  entities.release(slot);
}

/**
 * Writes the next handles of the living slots that `next.length` spawns would take if every entity were despawned but
 * those in the slots `kept`, and returns how many. The other spawns would take slots that are free already. There must be room.
 */
export function nextHandles(entities: Entities, next: Int32Array, kept: ReadonlySet<number>): number {
  const { handles, free, slotMask, spare } = entities;
  const span = slotMask + 1;
  const end = entities.topWord << 5;
  const count = next.length;
  let found = 0;
  for (let slot = 0, left = count; slot < end && left > 0; slot++) {
    if (kept.size > 0 && kept.has(slot)) continue;
    if (handles[slot] > 0 && handles[slot] + span < Handle.Limit) next[found++] = handles[slot] + span;
    else if ((free[slot >> 5] & (1 << slot)) === 0) continue;
    left--;
  }
  // A slot in its last generation would rest, so it starts again only if nothing else is left.
  for (let slot = 0; found + spare < count; slot++) {
    if (handles[slot] + span >= Handle.Limit && !kept.has(slot)) next[found++] = span + slot;
  }
  return found;
}

/** As `Entities.reserve`, for a slot that has just been released. */
export function reserveFreed(entities: Entities, slot: number, handle: number): void {
  entities.hold(1);
  entities.free[slot >> 5] &= ~(1 << slot);
  entities.resting[slot >> 5] &= ~(1 << slot);
  entities.handles[slot] = ~(handle + Handle.Limit);
}
