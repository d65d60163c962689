import { component, resource } from 'hookwright';
import { job, sharedArray } from 'hookwright/parallel';

export const Item = component('Item');

/** The worker counts up in the first cell, until the second is set. */
export const Pulse = resource('Pulse', () => sharedArray(Int32Array, 2));

/** Set on the thread that starts the pool. */
export const thread = { isMain: false };

/** A worker never leaves it. The main thread waits until one is in it. */
export const hang = job('hang', { writes: { pulse: Pulse }, chunkSize: 1 }, ({ pulse }) => () => {
  if (thread.isMain) while (Atomics.load(pulse, 0) === 0);
  else while (Atomics.load(pulse, 1) === 0) Atomics.add(pulse, 0, 1);
});
