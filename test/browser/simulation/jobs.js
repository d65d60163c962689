import { component, draft, event, f32, i32, resource, u8 } from 'hookwright';
import { job, sharedArray } from 'hookwright/parallel';

export const Position = component('Position', { x: f32, y: f32 });
export const Velocity = component('Velocity', { x: f32, y: f32 });
export const Ring = component('Ring', { index: u8 }, { immutable: true });
export const Captured = event('Captured', { speed: f32 });

/** How many threads have done a chunk. */
export const Attendance = resource('Attendance', () => sharedArray(Int32Array, 1));

/** Pulls each body toward the origin, and queues what follows from its distance. */
export const attract = job(
  'attract',
  {
    reads: { position: Position, ring: Ring },
    writes: { velocity: Velocity, attendance: Attendance },
    params: { pull: f32, threads: i32 },
    uses: [Captured],
    chunkSize: 256,
  },
  ({ position, ring, velocity, attendance }, world) => {
    const next = draft(Ring);
    const captured = draft(Captured);
    let attended = false;

    return (slots, from, to, { pull, threads }) => {
      // On a busy machine one thread could take every chunk, so each holds its first until all have one.
      if (!attended) Atomics.add(attendance, 0, 1);
      attended = true;
      while (Atomics.load(attendance, 0) < threads);

      for (let k = from; k < to; k++) {
        const slot = slots[k];
        const distance = Math.sqrt(position.x[slot] * position.x[slot] + position.y[slot] * position.y[slot]);
        if (distance < 4) {
          captured.speed = Math.abs(velocity.x[slot]) + Math.abs(velocity.y[slot]);
          world.commands.trigger(captured, world.entityAt(slot));
          continue;
        }
        velocity.x[slot] -= (pull * position.x[slot]) / (distance * distance);
        velocity.y[slot] -= (pull * position.y[slot]) / (distance * distance);
        next.index = Math.floor(distance / 10);
        if (next.index !== ring.index[slot]) world.commands.insert(world.entityAt(slot), next);
      }
    };
  },
);
