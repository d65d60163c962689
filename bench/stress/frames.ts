import type { Workload } from '../harness/timing.js';
import { pickToFront, seededRandom } from '../support/random.js';
import type { EngineFactory } from './engine.js';
import type { Load } from './options.js';

/** Serial numbers start again here, so that they stay small integers. */
const LAST_SERIAL = 2 ** 30 - 1;

export interface Frames extends Workload {
  /** Empty if the ledgers, the observers and the world agree. */
  mismatches(): string[];
}

/** Fills a world. Each step is a frame, which replaces `load.churn` entities picked at random. */
export function framesOf<Handle>(create: EngineFactory<Handle>, load: Load): Frames {
  const observed = new Int32Array(load.observers);
  const engine = create(load, observed);
  const random = seededRandom(load.seed);
  const { entities, churn } = load;
  let serial = 0;
  const spawn = (): Handle => {
    serial = (serial % LAST_SERIAL) + 1;
    return engine.spawn(serial);
  };
  const handles = Array.from({ length: entities }, spawn);
  engine.endFrame();

  let miscounted = 0;
  const mismatches = (): string[] => {
    const found = engine.ledgers.flatMap((ledger, k) => ledger.differences(engine.holders(k)));
    if (miscounted > 0) found.push(`${miscounted} frames did not end with ${entities} entities`);
    for (const net of observed) if (net !== entities) found.push(`observers count ${net} entities, not ${entities}`);
    return found;
  };
  return {
    step() {
      pickToFront(handles, churn, random);
      for (let k = 0; k < churn; k++) engine.despawn(handles[k]);
      for (let k = 0; k < churn; k++) handles[k] = spawn();
      if (engine.endFrame() !== entities) miscounted++;
    },
    mismatches,
    checksum() {
      const [mismatch] = mismatches();
      if (mismatch) throw new Error(`Mismatch: ${mismatch}.`);
      return engine.ledgers.reduce((sum, ledger) => sum + ledger.sum(), 0);
    },
  };
}
