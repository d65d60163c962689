// One register file for all kernels, seen as each type. Runs never overlap, and each fills all that it reads.
// V8 builds the address and length of a constant array into the code, so these beat a file per kernel.

/** Fewer than the locals that engines allow a wasm function. */
export const MAX_NODES = 32_768;

/** A cell for each node of the largest pass, and for its slot and place. Smaller ones fit many rows at a time. */
export const I32: Int32Array = new Int32Array(MAX_NODES + 2);
export const U32: Uint32Array = new Uint32Array(I32.buffer);
export const F32: Float32Array = new Float32Array(I32.buffer);
