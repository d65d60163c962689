import type { Arena } from './arena.js';
import type { Bitset } from './bitset.js';

/** Pages below this are read for every slot, which is quicker than keeping track of those that hold something. */
const enum Near {
  Pages = 4,
}

/** The masks of 32 components: bit `b` of `held[slot]` is set while `sets[b]` has the slot. */
export class MaskPage {
  readonly sets: Bitset[] = [];
  /** The components that need more from a despawn than the clearing of their bits. */
  demanding = 0;
  /** The next of the near pages. */
  next: MaskPage | null = null;

  constructor(
    readonly held: Int32Array,
    /** Its bit in `Masks.far`, or 0 for a near page. */
    readonly farBit: number,
  ) {}

  /** Takes a slot out of every set, and does nothing else. */
  strip(slot: number): void {
    const held = this.held[slot];
    if (held === 0) return;
    this.held[slot] = 0;
    for (let left = held; left !== 0; left &= left - 1) this.sets[31 - Math.clz32(left & -left)].delete(slot);
  }

  /** The same for the slots `from[at]` of one word. */
  stripWord(word: number, from: Int32Array, at: number): void {
    const { held, sets } = this;
    const base = word << 5;
    let any = 0;
    if (from[at] === -1) {
      for (let slot = base; slot < base + 32; slot++) any |= held[slot];
      if (any !== 0) for (let slot = base; slot < base + 32; slot++) held[slot] = 0;
    } else {
      for (let left = from[at]; left !== 0; left &= left - 1) {
        const slot = base | (31 - Math.clz32(left & -left));
        any |= held[slot];
        if (any !== 0) held[slot] = 0;
      }
    }
    for (; any !== 0; any &= any - 1) sets[31 - Math.clz32(any & -any)].deleteWord(word, from, at);
  }
}

/**
 * Per slot, a bit per component: component `id` is bit `id & 31` of page `id >> 5`.
 *
 * So that a despawn need not read every page, `far[slot]` has a bit for each far page that may hold something.
 * Bit 31 stands for all the pages from there on.
 */
export class Masks {
  readonly pages: MaskPage[] = [];
  readonly first: MaskPage;
  /** Made with the first far page. */
  far: Int32Array | null = null;

  constructor(
    private readonly arena: Arena,
    private readonly capacity: number,
  ) {
    this.first = this.page(0);
  }

  page(index: number): MaskPage {
    const { pages, arena, capacity } = this;
    if (index < pages.length) return pages[index];
    const isFar = index >= Near.Pages;
    if (isFar) this.far ??= arena.allocate(Int32Array, capacity);
    const page = new MaskPage(arena.allocate(Int32Array, capacity), isFar ? 1 << Math.min(31, index - Near.Pages) : 0);
    if (index > 0 && !isFar) pages[index - 1].next = page;
    pages.push(page);
    return page;
  }

  /** Whether a slot's components are all on near pages, and none is demanding. */
  isPlain(slot: number): boolean {
    for (let page: MaskPage | null = this.first; page !== null; page = page.next) {
      if (page.demanding !== 0 && (page.held[slot] & page.demanding) !== 0) return false;
    }
    return this.far === null || this.far[slot] === 0;
  }

  /** The same for all the slots `from[at]` of one word. */
  isPlainWord(word: number, from: Int32Array, at: number): boolean {
    for (let page: MaskPage | null = this.first; page !== null; page = page.next) {
      for (let left = page.demanding; left !== 0; left &= left - 1) {
        if ((page.sets[31 - Math.clz32(left & -left)].words[word] & from[at]) !== 0) return false;
      }
    }
    const { far } = this;
    for (let bit = 0; far !== null && bit < 32; bit++) if (far[(word << 5) | bit] !== 0) return false;
    return true;
  }

  /** Writes the ids of a slot's components, or of the demanding ones, into `ids` in ascending order. Returns how many. */
  list(slot: number, ids: Int32Array, onlyDemanding: boolean): number {
    const { pages } = this;
    let count = 0;
    for (let index = 0; index < pages.length; index = this.after(index, slot)) {
      const { held, demanding } = pages[index];
      for (let left = onlyDemanding === true ? held[slot] & demanding : held[slot]; left !== 0; left &= left - 1) {
        ids[count++] = (index << 5) | (31 - Math.clz32(left & -left));
      }
    }
    return count;
  }

  /** Takes a slot out of every component's set, and does nothing else. */
  strip(slot: number): void {
    for (let page: MaskPage | null = this.first; page !== null; page = page.next) page.strip(slot);
    if (this.far !== null && this.far[slot] !== 0) this.stripFar(slot, this.far);
  }

  private stripFar(slot: number, far: Int32Array): void {
    for (let index = 0; index < this.pages.length; index = this.after(index, slot)) this.pages[index].strip(slot);
    far[slot] = 0;
  }

  /** The next page that may hold something for a slot, or an index past the last. */
  private after(index: number, slot: number): number {
    const next = index + 1;
    if (next < Near.Pages || next >= this.pages.length) return next;
    const later = (this.far as Int32Array)[slot] >> Math.min(31, next - Near.Pages);
    return later === 0 ? this.pages.length : next + 31 - Math.clz32(later & -later);
  }
}
