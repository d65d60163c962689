export interface Workload {
  /** One round of the work, deferred work included. It can be repeated without end. */
  step(): void;
  /** Sums up the steps so far, in a way that does not depend on ids or on the order of iteration. */
  checksum(): number;
}

export function repeat(step: () => void, times: number): void {
  for (let k = 0; k < times; k++) step();
}

/** A scheduler calls many systems from one site, so none is inlined into it. This makes `repeat` such a site. */
export function mixCallees(): void {
  for (const step of [() => 1, () => 2, () => 3]) repeat(step, 100);
}
