/** The example's own systems, in a busy world. */
import { App, ChildOf, type Component, NO_ENTITY, stage } from 'hookwright';
import { startPool } from 'hookwright/parallel';
import {
  Hull,
  Picture,
  Position,
  Push,
  Shot,
  Squad,
  Tally,
  Tank,
  Target,
  Threads,
  Turret,
} from '../../examples/army/src/battle/components.js';
import { kernels } from '../../examples/army/src/battle/kernels.js';
import { loops } from '../../examples/army/src/battle/loops.js';
import { opening } from '../../examples/army/src/battle/opening.js';
import { capacityFor, deploy } from '../../examples/army/src/battle/spawning.js';
import { makeBusy } from '../libraries/hookwright/busy.js';
import { type Army, digest, digestsOf } from './scenario.js';

export { warmUp } from '../libraries/hookwright/warm-up.js';

export async function army(size: number, mode: string, workerUrl?: string): Promise<Army> {
  const start = opening(size);
  const app = new App({ capacity: capacityFor(start) });
  const world = makeBusy(app.world);
  deploy(world, start);
  if (workerUrl) {
    // Not imported, since this module is also bundled for a browser.
    const { Worker } = process.getBuiltinModule('node:worker_threads');
    const worker = () => new Worker(new URL(workerUrl), { execArgv: [] });
    world.resource(Threads).pool = await startPool(world, { worker, workers: 1 });
  }
  const stages = (mode === 'loops' ? loops : kernels).map((system) => {
    const own = stage(system.name);
    app.addSystems(own, system);
    return own;
  });
  const all = (type: Component) => [...world.query(type)];
  let traced = 0;
  return {
    step() {
      for (let k = 0; k < stages.length; k++) app.runStage(stages[k]);
    },
    checksum: () => world.resource(Tally).fired,
    trace() {
      app.runStage(stages[traced++ % stages.length]);
      const { red, blue, fired, landed } = world.resource(Tally);
      const squads = all(Squad).map((squad) => world.get(squad, Squad));
      return [
        digest([red, blue, fired, landed]),
        ...squads.map(({ x, y, retreating, size, wait }) => digest([x, y, Number(retreating), size, wait])),
        ...all(Turret).map((turret) =>
          digest([
            ...Object.values(world.get(turret, Turret)),
            world.get(world.get(turret, ChildOf).target, Position).x,
          ]),
        ),
        ...all(Tank).map((tank) => {
          const [{ x, y }, push, { enemy }] = [
            world.get(tank, Position),
            world.get(tank, Push),
            world.get(tank, Target),
          ];
          const hasTarget = Number(enemy !== NO_ENTITY);
          return digest([
            x,
            y,
            world.get(tank, Hull).sin,
            10 * world.get(tank, Tank).health,
            push.x,
            push.y,
            hasTarget,
          ]);
        }),
        ...all(Shot).map((shot) =>
          digest([...Object.values(world.get(shot, Position)), 10 * world.get(shot, Shot).fuse]),
        ),
        ...Object.values(world.resource(Picture)).flatMap(digestsOf),
      ];
    },
  };
}
