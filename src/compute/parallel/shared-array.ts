import { requireInteger, throwBadArgument, throwOutOfMemory } from '../../core/errors.js';
import type { NumberArray, ViewType } from '../../internal/data.js';

/** A page that is not isolated may have shared memory, but cannot post it. */
export function canShare(): boolean {
  return typeof SharedArrayBuffer === 'function' && globalThis.crossOriginIsolated !== false;
}

/** A zeroed typed array that workers can share, or an ordinary one on a host where they cannot. */
export function sharedArray<View extends NumberArray>(
  Type: { readonly prototype: View; readonly BYTES_PER_ELEMENT: number },
  length: number,
): View {
  if (typeof Type !== 'function' || !(Type as ViewType<View>).BYTES_PER_ELEMENT) {
    throwBadArgument('The type of a shared array', 'a typed array class such as Int32Array', Type);
  }
  requireInteger('The length of a shared array', length, 0, 2 ** 31 - 1);
  const View = Type as ViewType<View>;
  const bytes = length * View.BYTES_PER_ELEMENT;
  try {
    return new View(canShare() ? new SharedArrayBuffer(bytes) : new ArrayBuffer(bytes), 0, length);
  } catch {
    throwOutOfMemory(bytes);
  }
}
