import type { Selection, SlotList, Store } from '../../internal/data.js';
import type { Node } from './graph.js';

/** The same 32-bit cells, seen as each type. */
export interface Cells {
  readonly f32: Float32Array;
  readonly i32: Int32Array;
  readonly u32: Uint32Array;
}

export function cellsOf({ buffer, byteOffset, length }: Int32Array): Cells {
  return {
    f32: new Float32Array(buffer, byteOffset, length),
    i32: new Int32Array(buffer, byteOffset, length),
    u32: new Uint32Array(buffer, byteOffset, length),
  };
}

/** Fewer than the locals that engines allow a wasm function. */
export const MAX_NODES = 32_768;

/** All ones: the quiet NaN that SIMD reaches in the fewest instructions. */
export const NAN_BITS = -1;

export interface Write {
  readonly column: number;
  readonly node: Node;
  /** Engines and processors differ in the bits of the NaNs that they make, so such a write stores `NAN_BITS` for all. */
  readonly makesNaN: boolean;
}

/** What a back end does for each row: it works out `nodes` in order, and only then writes. */
export interface Program {
  readonly nodes: readonly Node[];
  /** The bits of each column that a 'column' node or a write refers to. */
  readonly columns: readonly Int32Array[];
  readonly writes: readonly Write[];
  readonly flag: Node | null;
  /** The components to mark as changed. */
  readonly written: readonly Store[];
}

export interface Backend {
  readonly name: 'simd' | 'js';
  /** Runs on a selection that is not empty, and appends to `flagged` in ascending order. */
  run(selection: Selection, flagged: SlotList): void;
}
