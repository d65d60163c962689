import KDBush from 'kdbush';
import type { Workload } from '../../harness/timing.js';
import { Position, RADIUS, sceneOf } from './scene.js';

/** Its quickest way: small nodes of f32, and results into one array. An index cannot be filled twice. */
export function within(count: number): Workload {
  const { world, units, nudge } = sceneOf(count);
  const { x, y } = world.columns(Position);
  const results = new Uint32Array(count);
  let found = 0;
  const step = (): void => {
    nudge();
    const { slots } = units.matches();
    const index = new KDBush(count, 16, Float32Array);
    for (let k = 0; k < count; k++) index.add(x[slots[k]], y[slots[k]]);
    index.finish();
    found = 0;
    for (let k = 0; k < count; k++) found += index.withinInto(x[slots[k]], y[slots[k]], RADIUS, results);
  };
  return { step, checksum: () => found };
}
