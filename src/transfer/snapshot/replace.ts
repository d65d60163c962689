import type { Core } from '../../internal/core.js';
import { isLink, listAlive, type Rewriter, reserveFreed } from '../../internal/data.js';
import { makeRoomForCommands } from '../../internal/prefabs.js';
import { keptSlots } from './transient.js';

/**
 * The entities that a load with `replace` despawns. It gives its codecs the new handles while these still live. So it
 * chooses the slots that it will inherit from them ahead of time, and reserves each at the moment when it is freed.
 */
export class Departures {
  readonly kept: ReadonlySet<number>;
  private readonly living: Int32Array;

  constructor(private readonly core: Core) {
    this.kept = keptSlots(core);
    this.living = listAlive(core.entities);
  }

  /** A target's despawn queues up to two commands for each link to it, and it will be too late to refuse them. */
  makeRoom(): void {
    const links = this.core.stores.reduce((sum, { definition, size }) => (isLink(definition) ? sum + size : sum), 0);
    makeRoomForCommands(this.core, 2 * links + this.kept.size);
  }

  /** As `despawnAll`, with each slot that one of `arriving` inherits left reserved for it. They are in slot order. */
  despawn(rewriter: Rewriter, arriving: Int32Array): void {
    const { kept, living } = this;
    const { entities } = this.core;
    for (let k = 0, next = 0; k < living.length; k++) {
      const slot = living[k];
      if (kept.size > 0 && kept.has(slot)) continue;
      rewriter.despawn(slot);
      while (next < arriving.length && (arriving[next] & entities.slotMask) < slot) next++;
      if (next < arriving.length && (arriving[next] & entities.slotMask) === slot)
        reserveFreed(entities, slot, arriving[next]);
    }
    rewriter.applyCommands();
  }
}
