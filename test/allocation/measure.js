// Measures garbage. Plain JavaScript, for child processes that run the built package under plain node:
// tsx wraps functions in helpers that allocate.
import { GCProfiler, getHeapStatistics } from 'node:v8';

export const BYTES_PER_OPERATION_LIMIT = 0.1;
const QUIET_ROUNDS = 3;

function bytesInUse() {
  const { used_heap_size, external_memory } = getHeapStatistics();
  return used_heap_size + external_memory;
}

/** Calls `run` once. Returns the bytes allocated, counting any that were collected meanwhile, and the collections. */
export function measure(run) {
  const profiler = new GCProfiler();
  profiler.start();
  const before = bytesInUse();
  run();
  let bytes = bytesInUse() - before;
  const { statistics } = profiler.stop();
  for (const { beforeGC, afterGC } of statistics) {
    bytes += beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize;
  }
  return { bytes, collections: statistics.length };
}

/**
 * The bytes that one operation allocates once warm, where each call of `run` does `operations` of them.
 * Measuring costs about 650 bytes, so give it 20,000 operations or more.
 *
 * Warm-up has no fixed length, since the compiler's thread can lag on a loaded machine: this repeats until three
 * rounds in a row are under the limit, and returns the worst of them, or of the last three if it gives up.
 */
export function bytesPerOperation(run, operations, { maxRounds = 300 } = {}) {
  const rounds = [];
  const recentWorst = () => Math.max(...rounds.slice(-QUIET_ROUNDS));
  while (rounds.length < QUIET_ROUNDS || (recentWorst() >= BYTES_PER_OPERATION_LIMIT && rounds.length < maxRounds)) {
    const { bytes, collections } = measure(run);
    // A collection that freed old buffers can hide new bytes, so its round never counts as quiet.
    rounds.push(Math.max(bytes / operations, collections > 0 ? BYTES_PER_OPERATION_LIMIT : 0));
  }
  return recentWorst();
}
