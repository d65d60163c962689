import { allocate } from '../core/errors.js';
import type { Core } from '../internal/core.js';
import type { Store, Watcher } from '../internal/data.js';

/** Counts the writes to each row. No comparison can see into a `ref`'s object, so that is all that tells of a change there. */
class Revisions implements Watcher {
  readonly counts: Int32Array;

  constructor(
    capacity: number,
    private readonly members: Int32Array,
  ) {
    this.counts = allocate(Int32Array, capacity);
  }

  written(slot: number): void {
    this.counts[slot]++;
  }

  writtenWord(word: number, from: Int32Array, at: number): void {
    for (let left = from[at] & this.members[word]; left !== 0; left &= left - 1) {
      this.counts[(word << 5) | (31 - Math.clz32(left & -left))]++;
    }
  }
}

/** By slot, counted from the first call. Null for a component with no `ref`. */
export function revisionsOf(core: Core, store: Store): Int32Array | null {
  if (!store.definition.fields.some(({ type }) => type.isRef)) return null;
  let revisions = store.watchers.find((watcher) => watcher instanceof Revisions);
  if (revisions === undefined) {
    revisions = new Revisions(core.capacity, store.words);
    store.watch(revisions);
  }
  return revisions.counts;
}
