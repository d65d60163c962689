import { finish } from '../commands/flush.js';
import { despawn } from '../lifecycle/despawn.js';
import type { WorldState } from '../lifecycle/state.js';
import { entityFromNumber, NO_ENTITY } from '../schema/entity.js';
import { reserveFreed } from '../storage/entities.js';

// A load with `replace` gives its codecs the new handles while the old entities still live. So it chooses the slots
// that it will inherit from them ahead of time, and reserves each at the moment when it is freed.

/**
 * As `despawnAll`, with `loading` true, and with each slot that has an heir left reserved for it. `arriving` has the
 * heirs among other handles, in slot order. What callbacks throw is left for the end of the load.
 */
export function vacate(state: WorldState, arriving: Int32Array): void {
  const { entities, buffer, stores } = state;
  const mark = buffer.length;
  for (const { context } of stores) context.loading = true;
  for (let slot = 0, end = entities.topWord << 5, next = 0; slot < end; slot++) {
    const isTaken = next < arriving.length && entities.slot(entityFromNumber(arriving[next])) === slot;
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
