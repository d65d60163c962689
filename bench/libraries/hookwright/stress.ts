import type { Workload } from '../../harness/timing.js';
import { framesOf } from '../../stress/frames.js';
import { hookwrightEngine } from '../../stress/hookwright.js';
import type { Load } from '../../stress/options.js';
import { worldFor } from './worlds.js';

export { warmUp } from './warm-up.js';

export function stress(load: Load): Workload {
  return framesOf((_, observed) => hookwrightEngine(load, observed, worldFor(2 * load.entities)), load);
}
