import type { Storage } from '../../core/storage/storage.js';

export const enum Heap {
  /** No slot: an empty heap, or a missing neighbour. */
  None = -1,
}

/** The cells of one slot. */
const enum Cell {
  Child,
  Sibling,
  /** The sibling before it or, for a first child, its parent. */
  Before,
  /** One more than the number of its heap, or 0. */
  Owner,
  Count,
}

/**
 * Disjoint sets of slots, each a pairing heap named by its root, which is its lowest slot. Adding takes constant time,
 * and deleting logarithmic time on average, however large the set is.
 */
export class SlotHeaps {
  private readonly cells: Int32Array;

  constructor({ arena, capacity }: Storage) {
    this.cells = arena.allocate(Int32Array, capacity * Cell.Count);
  }

  /** The number that the slot was added with, or -1. */
  ownerOf(slot: number): number {
    return this.cells[slot * Cell.Count + Cell.Owner] - 1;
  }

  /** Returns the new root. */
  add(root: number, slot: number, owner: number): number {
    const { cells } = this;
    cells[slot * Cell.Count + Cell.Child] = Heap.None;
    cells[slot * Cell.Count + Cell.Owner] = owner + 1;
    return root === Heap.None ? slot : this.meld(root, slot);
  }

  /** Returns the new root. */
  delete(root: number, slot: number): number {
    const { cells } = this;
    const at = slot * Cell.Count;
    const heir = cells[at + Cell.Child] === Heap.None ? Heap.None : this.meldSiblings(cells[at + Cell.Child]);
    cells[at + Cell.Owner] = 0;
    if (slot === root) return heir;
    const before = cells[at + Cell.Before];
    const after = cells[at + Cell.Sibling];
    const side = cells[before * Cell.Count + Cell.Child] === slot ? Cell.Child : Cell.Sibling;
    cells[before * Cell.Count + side] = heir === Heap.None ? after : heir;
    if (after !== Heap.None) cells[after * Cell.Count + Cell.Before] = heir === Heap.None ? before : heir;
    if (heir !== Heap.None) {
      cells[heir * Cell.Count + Cell.Before] = before;
      cells[heir * Cell.Count + Cell.Sibling] = after;
    }
    return root;
  }

  /** Writes a heap's slots to `into`, each after its parent, and says whether they ascend. */
  list(root: number, into: Int32Array): boolean {
    const { cells } = this;
    let ascending = true;
    let end = 0;
    into[end++] = root;
    for (let k = 0; k < end; k++) {
      let child = cells[into[k] * Cell.Count + Cell.Child];
      for (; child !== Heap.None; child = cells[child * Cell.Count + Cell.Sibling]) {
        if (child < into[end - 1]) ascending = false;
        into[end++] = child;
      }
    }
    return ascending;
  }

  /** Rebuilds a heap from its ascending slots, each the only child of the last, so that `list` gives them in order. */
  straighten(slots: Int32Array, count: number): void {
    const { cells } = this;
    for (let k = 0; k < count; k++) {
      const at = slots[k] * Cell.Count;
      cells[at + Cell.Child] = k + 1 < count ? slots[k + 1] : Heap.None;
      cells[at + Cell.Sibling] = Heap.None;
      if (k > 0) cells[at + Cell.Before] = slots[k - 1];
    }
  }

  /** Joins two roots. A root's `Sibling` and `Before` mean nothing. */
  private meld(a: number, b: number): number {
    const { cells } = this;
    const low = Math.min(a, b);
    const high = a + b - low;
    const first = cells[low * Cell.Count + Cell.Child];
    cells[high * Cell.Count + Cell.Sibling] = first;
    cells[high * Cell.Count + Cell.Before] = low;
    if (first !== Heap.None) cells[first * Cell.Count + Cell.Before] = high;
    cells[low * Cell.Count + Cell.Child] = high;
    return low;
  }

  /** Melds them two by two, and then the results from last to first. */
  private meldSiblings(first: number): number {
    const { cells } = this;
    let stack: number = Heap.None;
    for (let a = first; a !== Heap.None; ) {
      const b = cells[a * Cell.Count + Cell.Sibling];
      const rest = b === Heap.None ? Heap.None : cells[b * Cell.Count + Cell.Sibling];
      const melded = b === Heap.None ? a : this.meld(a, b);
      cells[melded * Cell.Count + Cell.Sibling] = stack;
      stack = melded;
      a = rest;
    }
    let root = stack;
    for (let next = cells[root * Cell.Count + Cell.Sibling]; next !== Heap.None; ) {
      const rest = cells[next * Cell.Count + Cell.Sibling];
      root = this.meld(root, next);
      next = rest;
    }
    return root;
  }
}
