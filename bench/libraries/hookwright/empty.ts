/** For ten million entities, where the cast's columns would not fit in WebAssembly's memory beside the scenario's. */
import { warmUp as warmUpFor } from './warm-up.js';

export { move } from './iteration.js';
export { spawnDespawn } from './structure.js';

export function warmUp(): object {
  return warmUpFor(false);
}
