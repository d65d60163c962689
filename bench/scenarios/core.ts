/** What the libraries share in the core scenarios: the data, and the set-up, which is not timed. */
import type { Workload } from '../harness/timing.js';
import { pickToFront, seededRandom } from '../support/random.js';

/** What a library's module exports. The suite in suites/core.ts says what each workload does. */
export interface CoreLibrary {
  move(count: number, churned: boolean): Workload;
  entityCycle(): Workload;
  addRemove(watchers: number): Workload;
  hooksCycle(): Workload;
  spawnDespawn(count: number): Workload;
}

/** A world of component types that have one i32 each, `value`. `entities` lists the types that each entity holds. */
export interface Layout {
  readonly types: number;
  readonly entities: readonly (readonly number[])[];
}

/** 1,000 entities with A. The second type, B, is the one that comes and goes. */
export const CYCLING: Layout = { types: 2, entities: Array(1000).fill([0]) };

export function startValue(entity: number, type: number): number {
  return (entity % 100) + 7 * type + 1;
}

/** One checksum from several totals, which changes if two of them trade places. */
export function weighted(totals: readonly number[]): number {
  return totals.reduce((sum, total, k) => sum + total * (k + 1), 0);
}

/** Watcher `k` is a query for B and a tag of its own, which one entity without B holds. Every other one wants it absent. */
export function watcherMatches(k: number): boolean {
  return k % 2 === 0;
}

/** Like the values below, a short binary fraction, so that f32 and f64 arithmetic give one checksum. */
export const DT = 1 / 64;

export interface Body {
  readonly x: number;
  readonly y: number;
  readonly vx: number;
  readonly vy: number;
}

export interface Spawner<Handle> {
  /** An entity with a position, and a velocity if it is `moving`. `body` is reused. */
  spawn(body: Body, moving: boolean): Handle;
  despawn(handle: Handle): void;
  /** Applies deferred despawns. */
  flush?(): void;
}

const CHURN_ROUNDS = 50;
/** Of a class of its own: a literal would share its hidden class with ones whose `x` is no number, and box its fields. */
const body = new (class {
  x = 0.5;
  y = 0.5;
  vx = 0.5;
  vy = 0.5;
})();

/** The values of the nth entity. The object is reused. */
export function nthBody(n: number): Body {
  body.x = (n % 1000) / 4;
  body.y = (n % 333) / 2;
  body.vx = ((n % 7) + 1) / 4;
  body.vy = ((n % 5) - 2.5) / 2;
  return body;
}

/** Fills a world for `move`. If `churned`, a random half lack velocity, and a random 20% are replaced 50 times. */
export function populate<Handle>(count: number, churned: boolean, spawner: Spawner<Handle>): void {
  if (!churned) {
    for (let n = 0; n < count; n++) spawner.spawn(nthBody(n), true);
    return;
  }
  const random = seededRandom(1);
  let spawned = 0;
  const spawn = (): Handle => spawner.spawn(nthBody(spawned++), random(2) === 0);
  const handles = Array.from({ length: count }, spawn);
  const replaced = count / 5;
  for (let round = 0; round < CHURN_ROUNDS; round++) {
    pickToFront(handles, replaced, random);
    for (let k = 0; k < replaced; k++) spawner.despawn(handles[k]);
    spawner.flush?.();
    for (let k = 0; k < replaced; k++) handles[k] = spawn();
  }
}

/** How many entities of a churned world have a velocity. */
export function countMoving(count: number): number {
  let total = 0;
  populate(count, true, {
    spawn(_, moving) {
      total += Number(moving);
      return moving;
    },
    despawn(moving) {
      total -= Number(moving);
    },
  });
  return total;
}

/** The sum of a column over the first `count` indexes of a list. For checksums, outside the timing. */
export function sumAt(column: ArrayLike<number>, indexes: { readonly [k: number]: number }, count: number): number {
  let total = 0;
  for (let k = 0; k < count; k++) total += column[indexes[k]];
  return total;
}

/** `totals` is read between the halves of one more cycle, when the added values are there to be summed. */
export function hooksWorkload(add: () => void, remove: () => void, totals: () => number[]): Workload {
  return {
    step() {
      add();
      remove();
    },
    checksum() {
      add();
      const checksum = weighted(totals());
      remove();
      return checksum;
    },
  };
}

export function inTurn(systems: readonly (() => void)[]): () => void {
  return () => {
    for (const system of systems) system();
  };
}
