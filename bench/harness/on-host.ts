/** The side of hosts.ts that runs on Bun or in Firefox. It uses nothing of Node's. */
import { answerFor, mixCallees, type Workload } from './workload.js';

export interface HostJob {
  readonly origin: string;
  readonly call: readonly unknown[];
}

const warmedUp: unknown[] = [];

export async function serve(library: Record<string, (...args: unknown[]) => unknown>, job: HostJob): Promise<void> {
  const answer = async (body: number[] | string): Promise<string> =>
    (await fetch(job.origin, { method: 'POST', body: JSON.stringify(body) })).text();
  try {
    warmedUp.push(library.warmUp());
    const [name, ...args] = job.call;
    const workload = (await library[String(name)](...args)) as Workload;
    mixCallees();
    for (let numbers: number[] = []; ; ) numbers = answerFor(workload, await answer(numbers));
  } catch (error) {
    await answer(String(error));
  }
}
