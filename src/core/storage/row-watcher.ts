import { nextBit } from './bits.js';
import type { Store, Watcher } from './store.js';

/** A watcher that takes rows one at a time. `written` may be told of a slot that is no member, or of one twice. */
export abstract class RowWatcher implements Watcher {
  abstract written(slot: number): void;
  abstract leaving(slot: number): void;

  writtenWord(word: number, from: Int32Array, at: number): void {
    for (let left = from[at]; left !== 0; left &= left - 1) this.written((word << 5) | (31 - Math.clz32(left & -left)));
  }

  /** Hears of the rows that a store has, and watches it from now on. */
  protected follow(store: Store): void {
    const { words } = store;
    const end = store.size > 0 ? words.length << 5 : 0;
    for (let slot = nextBit(words, 0, end); slot >= 0; slot = nextBit(words, slot + 1, end)) this.written(slot);
    store.watch(this);
  }
}
