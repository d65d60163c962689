import type { Workload } from '../../harness/timing.js';
import type { Load } from '../../stress/options.js';
import { stress as stressBy } from './stress.js';

export { warmUp } from './warm-up.js';

export function stress(load: Load): Workload {
  return stressBy({ ...load, literals: true });
}
