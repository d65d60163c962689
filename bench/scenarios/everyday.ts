/** The calls that gameplay code makes most. The suite in suites/everyday.ts says what each workload does. */
import type { Workload } from '../harness/timing.js';

export interface EverydayLibrary {
  get(): Workload;
  set(): Workload;
  setOne(): Workload;
  has(): Workload;
  forOf(): Workload;
}

/** Each has a position, and every other one a velocity. */
export const ACTORS = 1000;

/** What a game sets before `setOne` is timed: the later field of each of eight components, whose names all differ. */
export const OTHER_FIELDS = 'hp max,mana regen,ammo clip,angle spin,age life,gold debt,heat cool,rank xp'
  .split(',')
  .map((names) => names.split(' '));

/** Its checksum is what the steps have added to `total[0]`, where a fraction is not boxed. */
export function summing(build: (total: Float64Array) => () => void): Workload {
  const total = new Float64Array(1);
  return { step: build(total), checksum: () => total[0] };
}
