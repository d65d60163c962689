import type { Core } from '../internal/core.js';
import { type Rewriter, reserveFreed } from '../internal/data.js';
import { entityFromNumber, NO_ENTITY } from '../schema/entity.js';

// A load with `replace` gives its codecs the new handles while the old entities still live. So it chooses the slots
// that it will inherit from them ahead of time, and reserves each at the moment when it is freed.

/** As `despawnAll`, with each slot that one of `arriving` inherits left reserved for it. They are in slot order. */
export function despawnOld({ entities }: Core, rewriter: Rewriter, arriving: Int32Array): void {
  for (let slot = 0, left = entities.count, next = 0; left > 0; slot++) {
    const isTaken = next < arriving.length && entities.slot(entityFromNumber(arriving[next])) === slot;
    if (isTaken) next++;
    if (entities.at(slot) === NO_ENTITY) continue;
    rewriter.despawn(slot);
    left--;
    if (isTaken) reserveFreed(entities, slot, arriving[next - 1]);
  }
  rewriter.applyCommands();
}
