// One battle on the page: its world, its threads, and how long its last frames took.
import { App, type Stage, type System, stage } from 'hookwright';
import { startPool } from 'hookwright/parallel';
import { Threads } from '../battle/components.ts';
import { kernels } from '../battle/kernels.ts';
import { loops } from '../battle/loops.ts';
import { opening } from '../battle/opening.ts';
import { capacityFor, deploy } from '../battle/spawning.ts';

export type Mode = 'loops' | 'kernels' | 'threads';
export const SYSTEMS = kernels.map(({ name }) => name);
export const KEPT_FRAMES = 240;

export type Show = Awaited<ReturnType<typeof startShow>>;

export async function startShow(size: number) {
  const start = opening(size);
  const app = new App({ capacity: capacityFor(start) });
  const { world } = app;
  deploy(world, start);
  const pool = await startPool(world, {
    worker: () => new Worker(new URL('../battle/worker.ts', import.meta.url), { type: 'module' }),
    workers: Math.min(7, navigator.hardwareConcurrency - 1),
  });

  // A game would add all its systems to FixedUpdate. Here each has a stage to itself, so that it can be timed.
  const inStages = (systems: readonly System[]): Stage[] =>
    systems.map((system) => {
      const own = stage(system.name);
      app.addSystems(own, system);
      return own;
    });
  const [plain, compiled] = [inStages(loops), inStages(kernels)];

  const show = {
    world,
    pool,
    depth: start.depth,
    frame: 0,
    /** For each system, a ring of milliseconds. */
    times: SYSTEMS.map(() => new Float32Array(KEPT_FRAMES)),
    step(mode: Mode): void {
      const stages = mode === 'loops' ? plain : compiled;
      world.resource(Threads).pool = mode === 'threads' ? pool : null;
      for (let k = 0; k < stages.length; k++) {
        const began = performance.now();
        app.runStage(stages[k]);
        show.times[k][show.frame % KEPT_FRAMES] = performance.now() - began;
      }
      show.frame++;
    },
    /** The median milliseconds of each system over the last frames. */
    medians(frames: number): number[] {
      return show.times.map((ring) => {
        const last = Float32Array.from({ length: frames }, (_, back) => ring[(show.frame - 1 - back) % KEPT_FRAMES]);
        return last.sort()[frames >> 1];
      });
    },
  };
  show.step('kernels');
  return show;
}
