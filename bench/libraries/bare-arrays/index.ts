/**
 * The stress load with no library: the same columns written and the same hooks called, and a stack of free slots.
 * It has no generations, no record of who holds what and no query, so it is a floor rather than a rival.
 */
import type { Workload } from '../../harness/timing.js';
import type { Engine } from '../../stress/engine.js';
import { framesOf } from '../../stress/frames.js';
import { Ledger } from '../../stress/ledger.js';
import type { Load } from '../../stress/options.js';

function bareEngine({ entities, hooks }: Load): Engine<number> {
  const [x, y, vx, vy] = Array.from({ length: 4 }, () => new Float32Array(entities));
  const serials = Array.from({ length: hooks }, () => new Int32Array(entities));
  const ledgers = serials.map(() => new Ledger(entities));
  const onAdd = ledgers.map((ledger, k) => (slot: number) => ledger.add(slot, serials[k][slot]));
  const onRemove = ledgers.map((ledger, k) => (slot: number) => ledger.remove(slot, serials[k][slot]));
  const everySlot = Int32Array.from({ length: entities }, (_, slot) => slot);
  const free = everySlot.slice().reverse();
  let freeCount = entities;
  return {
    ledgers,
    spawn(serial) {
      const slot = free[--freeCount];
      x[slot] = serial * 0.5;
      y[slot] = 0;
      vx[slot] = 0.5;
      vy[slot] = 0.25;
      for (let k = 0; k < hooks; k++) serials[k][slot] = serial;
      for (let k = 0; k < hooks; k++) onAdd[k](slot);
      return slot;
    },
    despawn(slot) {
      for (let k = 0; k < hooks; k++) onRemove[k](slot);
      free[freeCount++] = slot;
    },
    endFrame: () => entities - freeCount,
    holders: (k) => ({ slots: everySlot, count: entities, serials: serials[k] }),
  };
}

export function stress(load: Load): Workload {
  return framesOf(bareEngine, load);
}
