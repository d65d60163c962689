import type { Workload } from '../harness/timing.js';

export interface ChangeLibrary {
  /** Sends `count` events of two fields, and then reads them. */
  events(count: number, contender: string): Workload;
  /** Removes a component of two fields from `count` entities, reads the removals, and puts it back. */
  removals(count: number, contender: string): Workload;
  /** Adds `count` systems that form one chain, each by a call of its own, and runs a frame. */
  chain(count: number): Workload;
}
