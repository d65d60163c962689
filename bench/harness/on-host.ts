/** The side of hosts.ts that runs on Bun or in Firefox. It uses nothing of Node's. */
import { mixCallees, repeat, type Workload } from './workload.js';

export interface HostJob {
  readonly origin: string;
  readonly call: readonly unknown[];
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

const warmedUp: unknown[] = [];

export async function serve(library: Record<string, (...args: unknown[]) => unknown>, job: HostJob): Promise<void> {
  const answer = async (body: number[] | string): Promise<string> =>
    (await fetch(job.origin, { method: 'POST', body: JSON.stringify(body) })).text();
  try {
    warmedUp.push(library.warmUp());
    const [name, ...args] = job.call;
    const workload = library[String(name)](...args) as Workload;
    mixCallees();
    for (let numbers: number[] = []; ; ) {
      const [request, steps, ms] = (await answer(numbers)).split(' ');
      numbers = request === 'checksum' ? [workload.checksum()] : sample(workload.step, Number(steps), Number(ms));
    }
  } catch (error) {
    await answer(String(error));
  }
}
