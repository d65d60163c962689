import { Session } from 'node:inspector/promises';
import { GCProfiler, getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

export interface HeapActivity {
  /** Everything allocated on the JavaScript heap, whether or not it has been collected since. */
  readonly allocatedBytes: number;
  readonly collections: number;
  readonly pauseMs: number;
}

/** Runs `work`. The figures include the few hundred bytes that taking them allocates. */
export function heapActivityOf(work: () => void): HeapActivity {
  const profiler = new GCProfiler();
  profiler.start();
  const before = getHeapStatistics().used_heap_size;
  work();
  let allocatedBytes = getHeapStatistics().used_heap_size - before;
  let pauseMs = 0;
  const { statistics } = profiler.stop();
  for (const { beforeGC, afterGC, cost } of statistics) {
    allocatedBytes += beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize;
    pauseMs += cost / 1000;
  }
  return { allocatedBytes: Math.max(0, allocatedBytes), collections: statistics.length, pauseMs };
}

/** A full collection, asked for as the developer tools do, since that needs no flag. */
export async function collectGarbage(): Promise<void> {
  const session = new Session();
  session.connect();
  // Nothing else may be keeping the process alive.
  const timer = setInterval(() => {}, 10);
  await session.post('HeapProfiler.collectGarbage');
  clearInterval(timer);
  await new Promise(setImmediate);
  session.disconnect();
}

/** Empties the young generation, so that a later collection is not the doing of what came before. */
export function collectYoungGarbage(): void {
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')({ type: 'minor' });
}
