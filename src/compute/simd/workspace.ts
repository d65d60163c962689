import type { Core } from '../../internal/core.js';
import { type Arena, Extension, type SlotList, wordsFor } from '../../internal/data.js';
import { type Column, columnOf } from '../common/column.js';

/** For each value of four bits, a vector with a lane for each bit. */
function laneTable(arena: Arena, ifSet: number, ifClear: number): Int32Array {
  const table = arena.allocate(Int32Array, 64);
  for (let bits = 0; bits < 16; bits++) {
    for (let lane = 0; lane < 4; lane++) table[4 * bits + lane] = bits & (1 << lane) ? ifSet : ifClear;
  }
  return table;
}

/** A bit per slot in `words`, and in `summary` a bit for each word that is not 0. */
export interface SlotBits {
  readonly words: Int32Array;
  readonly summary: Int32Array;
}

function slotBits({ arena, capacity }: Core): SlotBits {
  const words = arena.allocate(Int32Array, wordsFor(capacity));
  return { words, summary: arena.allocate(Int32Array, wordsFor(words.length)) };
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
  readonly selection: SlotBits;
  /** The flagged slots. There are none between runs. */
  readonly flags: SlotBits;
  private readonly scratch: Column[] = [];
  private uniforms: Int32Array | null = null;

  constructor(private readonly core: Core) {
    this.laneMasks = laneTable(core.arena, -1, 0);
    this.laneLimits = laneTable(core.arena, 0x7fff_ffff, -0x8000_0000);
    this.selection = slotBits(core);
    this.flags = slotBits(core);
  }

  /** At least `count` cells. Earlier kernels keep the ones that they were given. */
  cellsFor(count: number): Int32Array {
    if (this.uniforms === null || this.uniforms.length < count) {
      this.uniforms = this.core.arena.allocate(Int32Array, Math.max(64, 2 * count));
    }
    return this.uniforms;
  }

  /** A column with room for every slot, or every entry of a grid. Each kernel counts its own from 0. */
  scratchColumn(index: number): Column {
    this.scratch[index] ??= columnOf(this.core.arena.allocate(Int32Array, this.core.capacity + 1));
    return this.scratch[index];
  }

  /** Moves the flagged slots to a list, in ascending order. */
  takeFlags(into: SlotList): void {
    const { words, summary } = this.flags;
    const { slots } = into;
    let count = 0;
    for (let group = 0, end = wordsFor(this.core.entities.topWord); group < end; group++) {
      for (let left = summary[group]; left !== 0; left &= left - 1) {
        const word = (group << 5) | (31 - Math.clz32(left & -left));
        for (let bits = words[word]; bits !== 0; bits &= bits - 1) {
          slots[count++] = (word << 5) | (31 - Math.clz32(bits & -bits));
        }
        words[word] = 0;
      }
      summary[group] = 0;
    }
    into.count = count;
  }
}

export const workspaces = /* @__PURE__ */ new Extension<Workspace, Core>((core) => new Workspace(core));
