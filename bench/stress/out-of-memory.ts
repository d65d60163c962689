import { showProgress } from '../support/text.js';

/** Ours has a code, and may be what a callback threw. A refused typed array has only V8's words. */
export function isOutOfMemory(error: unknown): error is Error {
  if (!(error instanceof Error)) return false;
  if ('code' in error && error.code === 'OUT_OF_MEMORY') return true;
  return (error instanceof RangeError && /allocat|maximum size/i.test(error.message)) || isOutOfMemory(error.cause);
}

/** Returns the exit code. */
export function reportOutOfMemory(how: string): number {
  showProgress();
  console.error(`Out of memory: ${how}. Try fewer --entities or --hooks.`);
  return 3;
}
