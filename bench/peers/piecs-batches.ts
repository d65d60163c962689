/** piecs has no batch calls. Its entities come from a prefabricated archetype. */
import type { Workload } from '../harness/timing.js';
import { BATCH, type Setting, settle } from '../scenarios/batches.js';
import { weighted } from '../scenarios/core.js';
import { bodiesFor, countOf } from './piecs.js';

export { warmUp } from './piecs.js';

export function batch(setting: Setting): Workload {
  const { world, prefab, columns, bodies, sum } = bodiesFor(2 * BATCH);
  const [x, y, vx, vy] = columns;
  settle<number>(setting, {
    spawn(body) {
      const id = world.createEntity(prefab);
      [x[id], y[id], vx[id], vy[id]] = [body.x, body.y, body.vx, body.vy];
      return id;
    },
    despawn: (id) => world.deleteEntity(id),
  });
  const ids = new Int32Array(BATCH);
  const come = (): void => {
    for (let k = 0; k < ids.length; k++) {
      const id = world.createEntity(prefab);
      x[id] = k * 0.5;
      y[id] = 1.5;
      vx[id] = 0.25;
      vy[id] = k & 7;
      ids[k] = id;
    }
  };
  const go = (): void => {
    for (let k = ids.length - 1; k >= 0; k--) world.deleteEntity(ids[k]);
  };
  let total = 0;
  const step = (): void => {
    come();
    total += sum();
    go();
  };
  return { step, checksum: () => weighted([total, countOf(bodies)]) };
}
