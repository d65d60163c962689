import type { Arena } from '../../storage/arena.js';
import { wordsFor } from '../../storage/bits.js';
import type { Storage } from '../../storage/storage.js';
import { type Cells, cellsOf } from '../program.js';

/**
 * The part of the arena through which a run gets its input and gives its output. The arena never frees and runs never
 * overlap, so all of a world's kernels share one.
 */
export class Workspace {
  /** For each set of four bits, the four lanes that they stand for. */
  readonly laneMasks: Int32Array;
  /** The selection's summary, and its words if they are not in the arena already. */
  readonly summary: Int32Array;
  readonly words: Int32Array;
  /** A pair for each word that has flagged slots: its index, and those slots. */
  readonly flags: Int32Array;
  private uniforms: Cells | null = null;
  private readonly arena: Arena;

  constructor({ arena, capacity }: Storage) {
    this.arena = arena;
    this.laneMasks = arena.allocate(Int32Array, 64);
    for (let i = 0; i < 64; i++) this.laneMasks[i] = -(((i >> 2) >> (i & 3)) & 1);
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

const workspaces = new WeakMap<Storage, Workspace>();

export function workspaceOf(storage: Storage): Workspace {
  const workspace = workspaces.get(storage) ?? new Workspace(storage);
  workspaces.set(storage, workspace);
  return workspace;
}
