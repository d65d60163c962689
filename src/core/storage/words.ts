import { Flag, type Store } from './store.js';

// `attach` and `detach` for the slots `from[at]` of one word. These are not methods, so that other programs leave them out.

/** Their rows are then to be written. */
export function attachWord(store: Store, word: number, from: Int32Array, at: number): void {
  if (store.page.farBit === 0) {
    flipMasks(store, word, from, at, -1);
    store.addWord(word, from, at);
  } else {
    for (let left = from[at]; left !== 0; left &= left - 1) store.attach((word << 5) | (31 - Math.clz32(left & -left)));
  }
}

export function detachWord(store: Store, word: number, from: Int32Array, at: number): void {
  if ((store.flags & Flag.Dropping) === 0) {
    flipMasks(store, word, from, at, 0);
    store.deleteWord(word, from, at);
  } else {
    for (let left = from[at]; left !== 0; left &= left - 1) store.detach((word << 5) | (31 - Math.clz32(left & -left)));
  }
}

/** Flips the store's bit for the members among those slots or, if `invert` is -1, for the others. */
function flipMasks({ mask, bit, words }: Store, word: number, from: Int32Array, at: number, invert: number): void {
  const base = word << 5;
  let left = from[at] & (words[word] ^ invert);
  if (left === -1) for (let slot = base; slot < base + 32; slot++) mask[slot] ^= bit;
  else for (; left !== 0; left &= left - 1) mask[base | (31 - Math.clz32(left & -left))] ^= bit;
}
