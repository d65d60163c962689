/** What the libraries share in the weak-spot scenarios. The suite in suites/weak-spots.ts says what each one does. */
import type { Workload } from '../harness/timing.js';
import { nthBody, type Spawner } from './core.js';

export interface WeakSpotLibrary {
  sparse(): Workload;
  oneChange(iterate: boolean): Workload;
  manyTypes(): Workload;
}

export const MILLION = 1_000_000;

/** 100 entities in a million, evenly spread. */
export function isRare(n: number): boolean {
  return n % 10_000 === 5000;
}

/** Returns a walk over a million entities in which any few steps are evenly spread, and none is rare. */
export function scatteredWalk(): () => number {
  let n = 0;
  return () => {
    do n = (n + 618_033) % MILLION;
    while (isRare(n));
    return n;
  };
}

/** Spawns `count` moving entities. */
export function crowd<Handle>(count: number, spawner: Spawner<Handle>): Handle[] {
  return Array.from({ length: count }, (_, n) => spawner.spawn(nthBody(n), true));
}

export const TYPE_COUNT = 1000;
export const TYPED_ENTITIES = 10_000;

/** The three of the 1,000 tags that the nth kind of entity holds. */
export function tagsOfKind(n: number): number[] {
  return [n, (n + 337) % TYPE_COUNT, (n + 671) % TYPE_COUNT];
}
