import { bool, component, type DeferredWorld, entityRef, f32, i32, relationship, resource } from 'hookwright';
import type { Pool } from 'hookwright/parallel';
import { kernelArray } from 'hookwright/simd';
import { DAMAGE, SQUAD_SIZE } from './rules.js';

export const Field = resource<{ readonly depth: number }>('Field');
/** Kept by the hooks below. */
export const Tally = resource('Tally', () => ({ red: 0, blue: 0, fired: 0, landed: 0 }));
/** With a pool here, kernels run on its threads. */
export const Threads = resource('Threads', () => ({ pool: null as Pool | null }));

export const Position = component('Position', { x: f32, y: f32 });

/** Its tanks keep station around `x` and `y`. */
export const Squad = component('Squad', {
  side: f32,
  lane: f32,
  x: f32,
  y: f32,
  retreating: bool,
  size: i32,
  joined: i32.default(SQUAD_SIZE),
  wait: f32,
});
export const [MemberOf, Members] = relationship('MemberOf', 'Members');

export const Hull = component('Hull', { heading: f32, cos: f32, sin: f32 });
/** Away from the tanks that crowd it. */
export const Push = component('Push', { x: f32, y: f32 });
export const Target = component('Target', { enemy: entityRef });
export const Tank = component(
  'Tank',
  { side: f32, health: f32, stationX: f32, stationY: f32 },
  { requires: [Push, Target] },
);
export const Red = component(
  'Red',
  {},
  { onAdd: (world) => void world.resource(Tally).red++, onRemove: (world) => void world.resource(Tally).red-- },
);
export const Blue = component(
  'Blue',
  {},
  { onAdd: (world) => void world.resource(Tally).blue++, onRemove: (world) => void world.resource(Tally).blue-- },
);

/** A child of its tank. `angle` is from the hull's heading. */
export const Turret = component('Turret', { angle: f32, reload: f32 });

export const Shot = component(
  'Shot',
  { vx: f32, vy: f32, fuse: f32, victim: entityRef },
  {
    onAdd: (world) => void world.resource(Tally).fired++,
    onDespawn(world, { columns, slot }) {
      world.resource(Tally).landed++;
      const victim = columns.victim[slot];
      if (!world.isAlive(victim)) return;
      const { health } = world.columns(Tank);
      const hit = world.slotOf(victim);
      if (health[hit] > 0 && health[hit] <= DAMAGE) world.commands.despawn(victim);
      health[hit] -= DAMAGE;
    },
  },
);

/** What one instanced mesh draws: 16 numbers of `matrices` and one of `tints` for each of `count` things. */
export function instances(world: DeferredWorld, most: number) {
  return {
    matrices: kernelArray(world, Float32Array, 16 * most),
    tints: kernelArray(world, Float32Array, most),
    count: 0,
  };
}
export type Instances = ReturnType<typeof instances>;
export const Picture = resource<Record<'hulls' | 'turrets' | 'shots', Instances>>('Picture');
