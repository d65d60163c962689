import { allocate } from '../../core/errors.js';
import type { Storage } from '../../core/storage/storage.js';

/** The cells of one slot. A missing neighbour is -1. */
const enum Cell {
  /** Its children in its splay tree: nearer to the root of the hierarchy, and further from it. */
  Above,
  Below,
  /** Its parent in its splay tree or, at the top of one, the entity that the whole path hangs from. */
  Up,
  /** Unless this is the present `era`, the slot is a path of its own and hangs from its owner. */
  Era,
  Count,
}

/**
 * Finds the root above an entity in logarithmic time on average, however deep it is and however the links change. This
 * is Sleator and Tarjan's link-cut tree: the hierarchy is cut into paths, each held as a splay tree. It only speeds up
 * what `owner` says, so it can be forgotten at any time.
 */
export class Ancestry {
  private readonly cells: Int32Array;
  private readonly slotMask: number;
  private era = 1;

  constructor(
    { capacity, entities }: Storage,
    private readonly owner: Int32Array,
  ) {
    this.cells = allocate(Int32Array, capacity * Cell.Count);
    this.slotMask = entities.slotMask;
  }

  forget(): void {
    if (++this.era < 1 << 30) return;
    this.cells.fill(0);
    this.era = 1;
  }

  /** To be called after each write to `owner`. */
  moved(slot: number): void {
    const { cells } = this;
    const at = slot * Cell.Count;
    if (cells[at + Cell.Era] !== this.era) return;
    this.splay(slot);
    if (cells[at + Cell.Above] >= 0) cells[cells[at + Cell.Above] * Cell.Count + Cell.Up] = cells[at + Cell.Up];
    this.hang(slot);
  }

  rootOf(slot: number): number {
    const { cells } = this;
    let root = -1;
    for (let node = slot; node >= 0; node = cells[node * Cell.Count + Cell.Up]) {
      if (cells[node * Cell.Count + Cell.Era] === this.era) this.splay(node);
      else this.hang(node);
      cells[node * Cell.Count + Cell.Below] = root;
      root = node;
    }
    this.splay(slot);
    for (root = slot; cells[root * Cell.Count + Cell.Above] >= 0; ) root = cells[root * Cell.Count + Cell.Above];
    this.splay(root);
    return root;
  }

  /** Makes a slot the first of its path, which hangs from its owner. */
  private hang(slot: number): void {
    const { cells, owner } = this;
    cells[slot * Cell.Count + Cell.Above] = -1;
    cells[slot * Cell.Count + Cell.Up] = owner[slot] === 0 ? -1 : owner[slot] & this.slotMask;
    cells[slot * Cell.Count + Cell.Era] = this.era;
  }

  /** Which child of its `Up` a slot is, or -1 at the top of a splay tree. */
  private sideOf(slot: number): number {
    const { cells } = this;
    const at = cells[slot * Cell.Count + Cell.Up] * Cell.Count;
    if (at < 0 || cells[at + Cell.Era] !== this.era) return -1;
    return cells[at + Cell.Above] === slot ? Cell.Above : cells[at + Cell.Below] === slot ? Cell.Below : -1;
  }

  private splay(slot: number): void {
    for (let side = this.sideOf(slot); side >= 0; side = this.sideOf(slot)) {
      const up = this.cells[slot * Cell.Count + Cell.Up];
      const upSide = this.sideOf(up);
      if (upSide >= 0) this.rotate(upSide === side ? up : slot);
      this.rotate(slot);
    }
  }

  private rotate(slot: number): void {
    const { cells } = this;
    const up = cells[slot * Cell.Count + Cell.Up];
    const top = cells[up * Cell.Count + Cell.Up];
    const side = this.sideOf(slot);
    const upSide = this.sideOf(up);
    const inner = cells[slot * Cell.Count + (side ^ 1)];
    if (upSide >= 0) cells[top * Cell.Count + upSide] = slot;
    if (inner >= 0) cells[inner * Cell.Count + Cell.Up] = up;
    cells[up * Cell.Count + side] = inner;
    cells[up * Cell.Count + Cell.Up] = slot;
    cells[slot * Cell.Count + (side ^ 1)] = up;
    cells[slot * Cell.Count + Cell.Up] = top;
  }
}
