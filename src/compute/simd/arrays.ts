import type { DeferredWorld } from '../../core/api/world.js';
import { requireInteger, throwBadArgument } from '../../core/errors.js';
import { type Core, coreOf } from '../../internal/core.js';
import type { NumberArray, ViewType } from '../../internal/data.js';
import type { KernelArray, KernelView, NumberType } from './types.js';

/** What an element of each is to a kernel. */
const ELEMENTS = new Map<unknown, NumberType>([
  [Float32Array, 'f32'],
  [Uint32Array, 'u32'],
  ...[Int32Array, Int16Array, Uint16Array, Int8Array, Uint8Array].map((Type) => [Type, 'i32'] as const),
]);

const MOST_BYTES = 2 ** 30;

const owners = new WeakMap<object, Core>();

/** A zeroed typed array for `lookUp` and `pack`. It lies in the world's memory, and lasts as long. */
export function kernelArray<View extends KernelView>(
  world: DeferredWorld,
  Type: { readonly prototype: View; readonly BYTES_PER_ELEMENT: number },
  length: number,
): KernelArray<View> {
  const core = coreOf(world);
  if (!ELEMENTS.has(Type)) {
    throwBadArgument('The type of a kernel array', 'Float32Array, or an integer array of up to 32 bits', Type);
  }
  requireInteger('The length of a kernel array', length, 1, MOST_BYTES / Type.BYTES_PER_ELEMENT);
  const array = core.arena.allocate(Type as ViewType<View>, length);
  owners.set(array, core);
  return array as KernelArray<View>;
}

/** Refuses anything but a kernel array of this world. */
export function elementsOf(core: Core, given: unknown, call: string): { array: NumberArray; type: NumberType } {
  if (owners.get(given as object) !== core) {
    throwBadArgument(`The array of \`${call}\``, 'from `kernelArray`, for the same world', given);
  }
  const array = given as NumberArray;
  return { array, type: ELEMENTS.get(array.constructor) as NumberType };
}
