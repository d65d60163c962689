/** What the libraries share in the weak-spot scenarios. The suite in suites/weak-spots.ts says what each one does. */
import type { Workload } from '../harness/timing.js';
import { pickToFront, seededRandom } from '../support/random.js';
import { DT, nthBody, type Spawner } from './core.js';

export interface WeakSpotLibrary {
  sparse(changing: boolean): Workload;
  oneChange(iterate: boolean): Workload;
  churn(): Workload;
  countingObserver(count: number): Workload;
  manyTypes(): Workload;
  tenKinds(): Workload;
  wide(): Workload;
  gameFrame(): Workload;
}

export const MILLION = 1_000_000;
export const CROWD = 100_000;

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

/** Returns a frame's churn: despawn a random 1% of a crowd, then spawn as many. The crowd starts 200 frames old. */
export function agedChurn<Handle>(spawner: Spawner<Handle>): () => void {
  const handles = crowd(CROWD, spawner);
  const random = seededRandom(2);
  const replaced = CROWD / 100;
  const churn = (): void => {
    pickToFront(handles, replaced, random);
    for (let k = 0; k < replaced; k++) spawner.despawn(handles[k]);
    spawner.flush?.();
    for (let k = 0; k < replaced; k++) handles[k] = spawner.spawn(nthBody(k), true);
  };
  for (let frame = 0; frame < 200; frame++) churn();
  return churn;
}

export const TYPE_COUNT = 1000;
export const TYPED_ENTITIES = 10_000;

/** The three of the 1,000 tags that the nth kind of entity holds. */
export function tagsOfKind(n: number): number[] {
  return [n, (n + 337) % TYPE_COUNT, (n + 671) % TYPE_COUNT];
}

export const KINDS = 10;

type Indexes = { readonly [k: number]: number };
export type Loop = (indexes: Indexes, count: number) => void;

/** The system of one of the ten kinds. */
export function driftLoop(x: Float32Array, speed: Float32Array): Loop {
  const dt = DT;
  return (indexes, count) => {
    for (let k = 0; k < count; k++) {
      const at = indexes[k];
      x[at] += speed[at] * dt;
    }
  };
}

/** The 14 columns are those of four components: position, velocity, acceleration and this many more. */
export const WIDE_FIELDS = [3, 3, 3, 5];

/** Gives the first `count` indexes their starting values, and returns the 14-column system. */
export function wideLoop(columns: readonly Float32Array[], indexes: Indexes, count: number): Loop {
  columns.forEach((column, c) => {
    for (let k = 0; k < count; k++) column[indexes[k]] = ((k + c) % 16) / 4 + 0.25;
  });
  const [x, y, z, vx, vy, vz, ax, ay, az, angle, spin, size, growth, age] = columns;
  const dt = DT;
  return (indexes, count) => {
    for (let k = 0; k < count; k++) {
      const at = indexes[k];
      vx[at] += ax[at] * dt;
      vy[at] += ay[at] * dt;
      vz[at] += az[at] * dt;
      x[at] += vx[at] * dt;
      y[at] += vy[at] * dt;
      z[at] += vz[at] * dt;
      angle[at] += spin[at] * dt;
      size[at] += growth[at] * dt;
      age[at] += dt;
    }
  };
}
