import type { Arena } from './arena.js';
import { lowestBit, repeat } from './bits.js';

/**
 * Per slot, a bit per component: bit `id & 31` of `pages[id >> 5][slot]`.
 *
 * So that a despawn need not read every page, bit `p` of `pagesHeld[slot]` is set if page `p` may hold something for
 * that slot. Page 0 is always read, and bit 31 stands for all the pages from there on.
 */
export class Masks {
  readonly pages: Int32Array[] = [];
  readonly first: Int32Array;
  readonly pagesHeld: Int32Array;
  /** The components on page 0 that have ever needed more from a despawn than the clearing of their bits. */
  demanding = 0;

  constructor(
    private readonly arena: Arena,
    private readonly capacity: number,
  ) {
    this.pagesHeld = arena.allocate(Int32Array, capacity);
    this.first = this.page(0);
  }

  page(index: number): Int32Array {
    if (index === this.pages.length) this.pages.push(this.arena.allocate(Int32Array, this.capacity));
    return this.pages[index];
  }

  /** Writes the ids of a slot's components into `ids`, in ascending order, and returns how many there are. */
  list(slot: number, ids: Int32Array): number {
    const count = this.listPage(0, slot, slot + 1, ids, 0);
    return this.pages.length === 1 ? count : this.listLater(slot, slot + 1, ids, count);
  }

  /** The same, leaving out those on page 0 that are not `demanding`. */
  listDemanding(slot: number, ids: Int32Array): number {
    let count = 0;
    for (let left = this.first[slot] & this.demanding; left !== 0; left &= left - 1) ids[count++] = lowestBit(left);
    return this.fitsFirst(slot) ? count : this.listLater(slot, slot + 1, ids, count);
  }

  /** As `list`, for the components that any slot of a word has. */
  listWord(word: number, ids: Int32Array): number {
    const from = word << 5;
    const count = this.listPage(0, from, from + 32, ids, 0);
    return this.pages.length === 1 ? count : this.listLater(from, from + 32, ids, count);
  }

  private listLater(from: number, to: number, ids: Int32Array, listed: number): number {
    const { pages, pagesHeld } = this;
    let count = listed;
    let held = 0;
    for (let slot = from; slot < to; slot++) held |= pagesHeld[slot];
    for (; held !== 0; held &= held - 1) {
      let page = lowestBit(held);
      do count = this.listPage(page, from, to, ids, count);
      while (page >= 31 && ++page < pages.length);
    }
    return count;
  }

  /** Adds to the `listed` ids those on one page that any slot in a range has. */
  private listPage(index: number, from: number, to: number, ids: Int32Array, listed: number): number {
    const page = this.pages[index];
    let count = listed;
    let bits = 0;
    for (let slot = from; slot < to; slot++) bits |= page[slot];
    for (; bits !== 0; bits &= bits - 1) ids[count++] = (index << 5) | lowestBit(bits);
    return count;
  }

  /** Whether all of a slot's components are sure to be on page 0. */
  fitsFirst(slot: number): boolean {
    return this.pages.length === 1 || this.pagesHeld[slot] === 0;
  }

  /** Copies the masks of slot `from` to every slot up to `to`. */
  repeat(from: number, to: number): void {
    const { pages, pagesHeld } = this;
    for (let page = 0; page < pages.length; page++) if (pages[page][from] !== 0) repeat(pages[page], from, to, 1);
    if (pagesHeld[from] !== 0) repeat(pagesHeld, from, to, 1);
  }

  /** For a slot that has lost all of its components. */
  forget(slot: number): void {
    if (!this.fitsFirst(slot)) this.pagesHeld[slot] = 0;
  }

  /** Clears the masks of a word, whose components are the first `count` of `ids`. */
  clearWord(word: number, ids: Int32Array, count: number): void {
    let cleared = -1;
    for (let i = 0; i < count; i++) {
      if (ids[i] >> 5 === cleared) continue;
      cleared = ids[i] >> 5;
      clear(this.pages[cleared], word);
    }
    if (cleared > 0) clear(this.pagesHeld, word);
  }
}

function clear(page: Int32Array, word: number): void {
  for (let slot = word << 5, end = slot + 32; slot < end; slot++) page[slot] = 0;
}
