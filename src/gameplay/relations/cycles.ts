import { allocate } from '../../core/errors.js';

/** Looks for a cycle among links that are yet to be written. It takes time in proportion to the links that it is given. */
export class CycleFinder {
  /** By node, the number of the last walk that passed it. */
  private walkOf: Int32Array = allocate(Int32Array, 0);
  private walks = 0;

  /** Whether going up from one of `count` sources never ends. `above` gives a node's target, below `size`, or a negative number. */
  finds(sources: ArrayLike<number>, count: number, size: number, above: (node: number) => number): boolean {
    if (this.walkOf.length < size || this.walks + count >= 1 << 30) {
      this.walkOf = allocate(Int32Array, size + (size >> 2));
      this.walks = 0;
    }
    const { walkOf, walks: earlier } = this;
    // Each walk stops where another has been, so every node is passed once.
    for (let k = 0; k < count; k++) {
      const walk = ++this.walks;
      let node = sources[k];
      for (; node >= 0 && walkOf[node] <= earlier; node = above(node)) walkOf[node] = walk;
      if (node >= 0 && walkOf[node] === walk) return true;
    }
    return false;
  }
}
