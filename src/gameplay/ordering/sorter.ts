import { allocate } from '../../core/errors.js';
import { Extension } from '../../core/storage/keyed.js';
import type { Storage } from '../../core/storage/storage.js';

const enum Limit {
  /** Below this many, an insertion sort is quicker than counting. */
  Short = 32,
  DigitBits = 11,
}

/**
 * A stable sort of slots by unsigned 32-bit keys, in linear time and with no garbage. Call `reserve`, fill `slots` and
 * `keys`, and `sort`, which may leave the result in other arrays of those names. No user's code runs in between, so a
 * world has one.
 */
export class Sorter {
  slots: Int32Array = allocate(Int32Array, 0);
  keys: Int32Array = this.slots;
  private spareSlots: Int32Array = this.slots;
  private spareKeys: Int32Array = this.slots;
  private readonly places: Int32Array = allocate(Int32Array, 1 << Limit.DigitBits);

  reserve(count: number): void {
    if (count > this.slots.length) this.resize(count + (count >> 1));
  }

  private resize(room: number): void {
    [this.slots, this.keys, this.spareSlots, this.spareKeys] = [0, 1, 2, 3].map(() => allocate(Int32Array, room));
  }

  sort(count: number): void {
    if (count < Limit.Short) {
      this.sortByInsertion(count);
      return;
    }
    const { keys } = this;
    let differing = 0;
    for (let k = 1; k < count; k++) differing |= keys[k] ^ keys[0];
    if (differing === 0) return;
    // Only the bits that differ are sorted on, in digits of equal width that have no more values than there are slots.
    const low = 31 - Math.clz32(differing & -differing);
    const high = 32 - Math.clz32(differing);
    const widest = Math.min(Limit.DigitBits, 32 - Math.clz32(count));
    const width = Math.ceil((high - low) / Math.ceil((high - low) / widest)) | 0;
    for (let shift = low; shift < high; shift += width) this.sortByDigit(count, shift, (1 << width) - 1);
  }

  private sortByDigit(count: number, shift: number, mask: number): void {
    const { slots, keys, spareSlots, spareKeys, places } = this;
    for (let digit = 0; digit <= mask; digit++) places[digit] = 0;
    for (let k = 0; k < count; k++) places[(keys[k] >>> shift) & mask]++;
    for (let digit = 0, place = 0; digit <= mask; digit++) {
      const size = places[digit];
      places[digit] = place;
      place += size;
    }
    for (let k = 0; k < count; k++) {
      const key = keys[k];
      const place = places[(key >>> shift) & mask]++;
      spareKeys[place] = key;
      spareSlots[place] = slots[k];
    }
    this.slots = spareSlots;
    this.keys = spareKeys;
    this.spareSlots = slots;
    this.spareKeys = keys;
  }

  private sortByInsertion(count: number): void {
    const { slots, keys } = this;
    for (let k = 1; k < count; k++) {
      const slot = slots[k];
      const key = keys[k];
      let at = k;
      for (; at > 0 && keys[at - 1] >>> 0 > key >>> 0; at--) {
        slots[at] = slots[at - 1];
        keys[at] = keys[at - 1];
      }
      slots[at] = slot;
      keys[at] = key;
    }
  }
}

export const sorters = /* @__PURE__ */ new Extension<Sorter, Storage>(() => new Sorter());
