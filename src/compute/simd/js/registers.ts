import { MAX_NODES } from '../program.js';

// One register file for all kernels, seen as each type. Runs never overlap, and each fills all that it reads.
// V8 builds the address and length of a constant array into the code, so these beat a file per kernel.

/** One cell for each node of the largest program, and one for the slot. Smaller ones fit many rows at a time. */
export const I32: Int32Array = new Int32Array(MAX_NODES + 1);
export const U32: Uint32Array = new Uint32Array(I32.buffer);
export const F32: Float32Array = new Float32Array(I32.buffer);
