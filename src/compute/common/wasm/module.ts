import type { Arena } from '../../../internal/data.js';
import { type Compiled, instantiate } from '../threads.js';
import { encodeModule, type Routine } from './encoder.js';

let moduleCount = 0;

export function areInWasm({ wasmBuffers }: Arena, arrays: readonly ArrayBufferView[]): boolean {
  return arrays.every(({ buffer }) => wasmBuffers.has(buffer));
}

/** Null if any of the arrays that the routines use is outside wasm memory, or if the host will not compile them. */
export function compile(arena: Arena, arrays: readonly ArrayBufferView[], emit: () => Routine[]): Compiled | null {
  if (arena.wasm === null || !areInWasm(arena, arrays)) return null;
  const bytes = encodeModule(emit(), arena.maximumPages);
  const routines = instantiate(bytes, arena.wasm);
  return routines && { id: ++moduleCount, bytes, routines };
}
