import type { Core } from '../../../internal/core.js';
import { type Arena, Extension, wordsFor } from '../../../internal/data.js';
import { type Cells, cellsOf } from '../program.js';

/** Where the emitted function finds each of these arrays, in bytes. */
export type Addresses = Readonly<
  Record<'laneMasks' | 'laneLimits' | 'summary' | 'words' | 'flags' | 'uniforms', number>
>;

/** For each value of four bits, a vector with a lane for each bit. */
function laneTable(arena: Arena, ifSet: number, ifClear: number): Int32Array {
  const table = arena.allocate(Int32Array, 64);
  for (let bits = 0; bits < 16; bits++) {
    for (let lane = 0; lane < 4; lane++) table[4 * bits + lane] = bits & (1 << lane) ? ifSet : ifClear;
  }
  return table;
}

/**
 * The part of the arena through which a run gets its input and gives its output. The arena never frees and runs never
 * overlap, so all of a world's kernels share one.
 */
export class Workspace {
  /** The tables for `Local.Mask` and `Local.Limit`. */
  readonly laneMasks: Int32Array;
  readonly laneLimits: Int32Array;
  /** A copy of a selection that is not in the arena already. */
  readonly summary: Int32Array;
  readonly words: Int32Array;
  /** A pair for each word that has flagged slots: its index, and those slots. */
  readonly flags: Int32Array;
  private uniforms: Cells | null = null;
  private readonly arena: Arena;

  constructor({ arena, capacity }: Core) {
    this.arena = arena;
    this.laneMasks = laneTable(arena, -1, 0);
    this.laneLimits = laneTable(arena, 0x7fff_ffff, -0x8000_0000);
    this.summary = arena.allocate(Int32Array, wordsFor(wordsFor(capacity)));
    this.words = arena.allocate(Int32Array, wordsFor(capacity));
    this.flags = arena.allocate(Int32Array, 2 * wordsFor(capacity));
  }

  /** At least `count` cells. Earlier kernels keep the ones that they were given. */
  cellsFor(count: number): Cells {
    if (this.uniforms === null || this.uniforms.i32.length < count) {
      this.uniforms = cellsOf(this.arena.allocate(Int32Array, Math.max(32, 2 * count)));
    }
    return this.uniforms;
  }
}

export const workspaces = /* @__PURE__ */ new Extension<Workspace, Core>((core) => new Workspace(core));
