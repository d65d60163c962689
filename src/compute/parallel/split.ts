import { allocate } from '../../core/errors.js';
import { Limit } from './protocol.js';

/** With no fraction on the way, which uncompiled code would box. */
function divideUp(count: number, by: number): number {
  const rounded = count + by - 1;
  return ((rounded - (rounded % by)) / by) | 0;
}

/** The matches of one run, and how they are split. The split depends on nothing but their number and the job. */
export class Split {
  slots: Int32Array = allocate(Int32Array, 0);
  matches = 0;
  chunkSize = 0;
  chunks = 0;

  plan(matches: number, leastChunk: number): void {
    this.matches = matches;
    this.chunkSize = Math.max(leastChunk, divideUp(matches, Limit.Chunks));
    this.chunks = divideUp(matches, this.chunkSize);
  }

  end(chunk: number): number {
    return Math.min((chunk + 1) * this.chunkSize, this.matches);
  }

  describe(chunk: number): string {
    return `slots ${this.slots[chunk * this.chunkSize]} to ${this.slots[this.end(chunk) - 1]}`;
  }
}
