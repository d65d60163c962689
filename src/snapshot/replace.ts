import { finish } from '../commands/flush.js';
import { despawn } from '../lifecycle/despawn.js';
import type { WorldState } from '../lifecycle/state.js';
import { NO_ENTITY } from '../schema/entity.js';
import type { Entities } from '../storage/entities.js';
import { HANDLE_BITS } from './entities.js';

// A load with `replace` gives its codecs the new handles while the old entities still live. So it chooses the slots
// that it will inherit from them ahead of time, and reserves each at the moment when it is freed.

const HANDLE_LIMIT = 1 << HANDLE_BITS;

/**
 * The next handles of the living slots that `count` spawns would take if every entity were despawned. The other
 * spawns would take slots that are free already. There must be room.
 */
export function chooseHeirs(entities: Entities, count: number): Int32Array {
  const { handles, free, slotMask, spare } = entities;
  const span = slotMask + 1;
  const end = entities.topWord << 5;
  const heirs = new Int32Array(Math.min(count, entities.count));
  let found = 0;
  for (let slot = 0, left = count; slot < end && left > 0; slot++) {
    if (handles[slot] > 0 && handles[slot] + span < HANDLE_LIMIT) heirs[found++] = handles[slot] + span;
    else if ((free[slot >> 5] & (1 << slot)) === 0) continue;
    left--;
  }
  // A slot in its last generation would rest, so it starts again only if nothing else is left.
  for (let slot = 0; found + spare < count; slot++) {
    if (handles[slot] + span >= HANDLE_LIMIT) heirs[found++] = span + slot;
  }
  return heirs.subarray(0, found);
}

/**
 * As `despawnAll`, with `loading` true, and with each slot that has an heir left reserved for it. `arriving` has the
 * heirs among other handles, in slot order. What callbacks throw is left for the end of the load.
 */
export function vacate(state: WorldState, arriving: Int32Array): void {
  const { entities, buffer, stores } = state;
  const mark = buffer.length;
  for (const { context } of stores) context.loading = true;
  for (let slot = 0, end = entities.topWord << 5, next = 0; slot < end; slot++) {
    const isTaken = next < arriving.length && (arriving[next] & entities.slotMask) === slot;
    if (isTaken) next++;
    const entity = entities.at(slot);
    if (entity === NO_ENTITY) continue;
    despawn(state, entity, slot);
    if (isTaken) reserveFreed(entities, slot, arriving[next - 1]);
  }
  for (const { context } of stores) context.loading = false;
  buffer.nesting++;
  finish(state, mark, NO_ENTITY);
  buffer.nesting--;
}

/** As `Entities.reserve`, for a slot that has just been released. */
function reserveFreed(entities: Entities, slot: number, handle: number): void {
  entities.claim(1);
  entities.reserved++;
  entities.free[slot >> 5] &= ~(1 << slot);
  entities.resting[slot >> 5] &= ~(1 << slot);
  entities.handles[slot] = ~(handle + HANDLE_LIMIT);
}
