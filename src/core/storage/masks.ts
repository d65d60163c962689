import { Steps } from '../schema/order.js';
import type { Arena } from './arena.js';
import type { Store } from './store.js';

const enum Near {
  Pages = 2,
}

/** The masks of 32 components: bit `b` of `held[slot]` is set while `sets[b]` has the slot. */
export class MaskPage {
  readonly sets: Store[] = [];
  /** The components for which a despawn has callbacks to run. */
  demanding = 0;
  /** Those whose rows need `dropRow` before they go. */
  dropping = 0;
  /** All that the slots of the last `survey` hold. */
  found = 0;

  constructor(
    readonly held: Int32Array,
    /** Its bit in `Masks.far`, or 0 for a near page. */
    readonly farBit: number,
    private readonly masks: Masks,
  ) {}

  setDemanding(bit: number, on: boolean): void {
    this.demanding = on ? this.demanding | bit : this.demanding & ~bit;
    if (on) this.masks.farDemanding |= this.farBit;
    this.masks.revision++;
  }

  /** Takes a slot out of every set. */
  strip(slot: number): void {
    const held = this.held[slot];
    if ((held & this.dropping) !== 0) this.dropRows(slot);
    this.held[slot] = 0;
    for (let left = held; left !== 0; left &= left - 1) this.sets[31 - Math.clz32(left & -left)].delete(slot);
  }

  private dropRows(slot: number): void {
    for (let left = this.held[slot] & this.dropping; left !== 0; left &= left - 1) {
      this.sets[31 - Math.clz32(left & -left)].dropRow(slot);
    }
  }

  /** Notes in `found` what the slots `from[at]` of one word hold. Says whether they need only their bits cleared. */
  survey(word: number, from: Int32Array, at: number): boolean {
    const { held } = this;
    const base = word << 5;
    let any = 0;
    let left = from[at];
    for (let slot = base; left === -1 && slot < base + 32; slot += 4) {
      any |= held[slot] | held[slot + 1] | held[slot + 2] | held[slot + 3];
    }
    if (left !== -1) for (; left !== 0; left &= left - 1) any |= held[base | (31 - Math.clz32(left & -left))];
    this.found = any;
    return (any & (this.demanding | this.dropping)) === 0;
  }

  /** As `strip`, for slots that have just passed `survey`. */
  stripWord(word: number, from: Int32Array, at: number): void {
    const { held, sets, found } = this;
    if (found === 0) return;
    const base = word << 5;
    let left = from[at];
    for (let slot = base; left === -1 && slot < base + 32; slot += 4) {
      held[slot] = held[slot + 1] = held[slot + 2] = held[slot + 3] = 0;
    }
    if (left !== -1) for (; left !== 0; left &= left - 1) held[base | (31 - Math.clz32(left & -left))] = 0;
    for (left = found; left !== 0; left &= left - 1) sets[31 - Math.clz32(left & -left)].deleteWord(word, from, at);
  }
}

/**
 * Per slot, a bit per component: component `id` is bit `id & 31` of page `id >> 5`.
 *
 * The first two pages are read for every slot. So that a despawn need not read all the others, `far[slot]` has a bit
 * for each that may hold something. Bit 31 stands for all the pages from there on.
 */
export class Masks {
  readonly pages: MaskPage[] = [];
  readonly first: MaskPage;
  readonly second: MaskPage;
  /** Made with the first far page. */
  far: Int32Array | null = null;
  /** The bits of `far` whose pages have ever had a demanding component. */
  farDemanding = 0;
  /** Moves on whenever a component's flags are set, or an observer is attached. As a double it never wraps. */
  revision = 0;

  constructor(
    private readonly arena: Arena,
    private readonly capacity: number,
  ) {
    this.first = this.page(0);
    this.second = this.page(1);
  }

  page(index: number): MaskPage {
    const { pages, arena, capacity } = this;
    if (index < pages.length) return pages[index];
    const farBit = index < Near.Pages ? 0 : 1 << Math.min(31, index - Near.Pages);
    if (farBit !== 0) this.far ??= arena.allocate(Int32Array, capacity);
    pages.push(new MaskPage(arena.allocate(Int32Array, capacity), farBit, this));
    return pages[index];
  }

  /** The demanding component of a slot, if it is sure to have just one, and that has no `onEnter` or `onExit`. */
  loneOf(slot: number): Store | null {
    const { first, second, far } = this;
    first.found = first.held[slot];
    second.found = second.held[slot];
    return far !== null && (far[slot] & this.farDemanding) !== 0 ? null : this.lone();
  }

  /** The same among all that the near pages last found. */
  lone(): Store | null {
    const { first, second } = this;
    const low = first.found & first.demanding;
    const high = second.found & second.demanding;
    const bits = low | high;
    if ((bits & (bits - 1)) !== 0 || low === high) return null;
    const store = (low === 0 ? second : first).sets[31 - Math.clz32(bits)];
    return store.flags & Steps.Transitions ? null : store;
  }

  /**
   * As `strip`, for the slots `from[at]` of one word, if none has a demanding component, a row to drop or a far page.
   * Otherwise it only surveys the near pages, and says so.
   */
  stripPlainWord(word: number, from: Int32Array, at: number): boolean {
    const { first, second, far } = this;
    const isPlain = first.survey(word, from, at);
    if (!second.survey(word, from, at) || !isPlain) return false;
    for (let left = far === null ? 0 : from[at]; left !== 0; left &= left - 1) {
      if ((far as Int32Array)[(word << 5) | (31 - Math.clz32(left & -left))] !== 0) return false;
    }
    first.stripWord(word, from, at);
    second.stripWord(word, from, at);
    return true;
  }

  /** Writes the ids of a slot's components, or of the demanding ones, into `ids` in ascending order. Returns how many. */
  list(slot: number, ids: Int32Array, onlyDemanding: boolean): number {
    const { pages } = this;
    let count = 0;
    for (let index = 0; index < pages.length; index = this.nextPage(index + 1, slot)) {
      const { held, demanding } = pages[index];
      let left = held[slot] & (onlyDemanding === true ? demanding : -1);
      for (; left !== 0; left &= left - 1) ids[count++] = (index << 5) | (31 - Math.clz32(left & -left));
    }
    return count;
  }

  /** Takes a slot out of every component's set. With `ifPlain` it does nothing, and says so, if one may be demanding. */
  strip(slot: number, ifPlain: boolean): boolean {
    const { first, second, far } = this;
    const low = first.held[slot];
    const high = second.held[slot];
    const beyond = far === null ? 0 : far[slot];
    if (ifPlain === true && ((low & first.demanding) | (high & second.demanding) | (beyond & this.farDemanding)) !== 0)
      return false;
    if (low !== 0) first.strip(slot);
    if (high !== 0) second.strip(slot);
    if (beyond !== 0) this.stripFar(slot);
    return true;
  }

  private stripFar(slot: number): void {
    const { pages } = this;
    for (let index = this.nextPage(Near.Pages, slot); index < pages.length; index = this.nextPage(index + 1, slot)) {
      pages[index].strip(slot);
    }
    (this.far as Int32Array)[slot] = 0;
  }

  /** The first page from `index` on that may hold something for a slot, or an index past the last. */
  private nextPage(index: number, slot: number): number {
    if (index < Near.Pages || this.far === null) return index;
    const later = this.far[slot] >> Math.min(31, index - Near.Pages);
    return later === 0 ? this.pages.length : index + 31 - Math.clz32(later & -later);
  }
}
