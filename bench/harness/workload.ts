export interface Workload {
  /** One round of the work, deferred work included. It can be repeated without end. */
  step(): void;
  /** Sums up the steps so far, in a way that does not depend on ids or on the order of iteration. */
  checksum(): number;
  /** For work that is equal only within a tolerance: does the next part of a step, and describes the result. */
  trace?(): number[];
}

export function repeat(step: () => void, times: number): void {
  for (let k = 0; k < times; k++) step();
}

/** A scheduler calls many systems from one site, so none is inlined into it. This makes `repeat` such a site. */
export function mixCallees(): void {
  for (const step of [() => 1, () => 2, () => 3]) repeat(step, 100);
}

function sample(step: () => void, steps: number, ms: number): number[] {
  const samples: number[] = [];
  let now = performance.now();
  const end = now + ms;
  do {
    const before = now;
    repeat(step, steps);
    now = performance.now();
    samples.push((now - before) * 1e6);
  } while (now < end);
  return samples;
}

/** Answers one of the requests that remote.ts describes. */
export function answerFor(workload: Workload, request: string): number[] {
  const [name, steps, ms] = request.split(' ');
  if (name === 'trace') return workload.trace?.() ?? [];
  return name === 'checksum' ? [workload.checksum()] : sample(workload.step, Number(steps), Number(ms));
}
