import type { Workload } from '../../harness/timing.js';
import { hooksCycleVia } from './structure.js';

export { warmUp } from './warm-up.js';

export function hooksCycle(): Workload {
  return hooksCycleVia((world) => world.commands);
}
