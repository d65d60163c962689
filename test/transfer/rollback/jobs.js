import { component, f32, i16 } from 'hookwright';
import { job } from 'hookwright/parallel';

export const Body = component('Body', { x: f32, speed: f32 });
export const Fuse = component('Fuse', { left: i16 });

/** Burns each fuse, and replaces an entity whose fuse has run out. */
export const burn = job('burn', { writes: { fuse: Fuse }, uses: [Body] }, ({ fuse }, world) => (slots, from, to) => {
  for (let k = from; k < to; k++) {
    if (--fuse.left[slots[k]] > 0) continue;
    world.commands.despawn(world.entityAt(slots[k]));
    world.commands.spawn(Body({ speed: slots[k] }));
  }
});
