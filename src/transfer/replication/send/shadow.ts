import type { NumberArray } from '../../../internal/data.js';
import { EMPTY, withRoom } from '../arrays.js';

/**
 * A copy of a column as it was at the last scan, and which of its numbers that scan found changed. It compares bits,
 * four bytes at a time, whatever the column's type.
 */
export class Shadow {
  copy: Int32Array = EMPTY;
  /** Bit `slot & 31` of entry `(slot >> 5) * lanes + lane`. */
  changed: Int32Array = EMPTY;
  private readonly cells: Int32Array;
  /** How many cells the 32 slots of a word take. */
  private readonly cellsPerWord: number;

  /** Each slot has `lanes` numbers of `width` bytes. */
  constructor(
    column: NumberArray,
    readonly lanes: number,
    readonly width: number,
  ) {
    // The arena pads each array, so the last eight cells can be read together too.
    this.cells = new Int32Array(column.buffer, column.byteOffset, Math.ceil(column.byteLength / 32) * 8);
    this.cellsPerWord = 8 * lanes * width;
  }

  grow(words: number): void {
    this.copy = withRoom(this.copy, words * this.cellsPerWord);
    this.changed = withRoom(this.changed, words * this.lanes);
  }

  /** Catches up on the words that have a member, or on all of them. */
  scan(members: Int32Array | null, words: number): void {
    const { cells, cellsPerWord } = this;
    this.changed.fill(0);
    for (let word = 0; word < words; word++) {
      const first = word;
      while (word < words && (members === null || members[word] !== 0)) word++;
      if (word > first) this.compare(first * cellsPerWord, Math.min(word * cellsPerWord, cells.length));
    }
  }

  private compare(start: number, end: number): void {
    const { cells: a, copy: b } = this;
    const isPlain = this.lanes === 1 && this.width === 4;
    for (let i = start; i < end; i = (i + 8) | 0) {
      const low = (a[i] ^ b[i]) | (a[i + 1] ^ b[i + 1]) | (a[i + 2] ^ b[i + 2]) | (a[i + 3] ^ b[i + 3]);
      const high = (a[i + 4] ^ b[i + 4]) | (a[i + 5] ^ b[i + 5]) | (a[i + 6] ^ b[i + 6]) | (a[i + 7] ^ b[i + 7]);
      if ((low | high) === 0) continue;
      if (isPlain) this.takePlain(i);
      else this.take(i);
    }
  }

  /** Copies eight cells that are a slot each. It has no branch to mispredict. */
  private takePlain(start: number): void {
    const { cells, copy } = this;
    let bits = 0;
    for (let i = start; i < start + 8; i++) {
      const cell = cells[i];
      const flipped = cell ^ copy[i];
      copy[i] = cell;
      bits |= ((flipped | -flipped) >>> 31) << i;
    }
    this.changed[start >> 5] |= bits;
  }

  /** Copies eight cells of any column. */
  private take(start: number): void {
    const { cells, copy, changed, lanes, width } = this;
    const shift = 31 - Math.clz32(width);
    const mask = width >= 4 ? -1 : (1 << (8 * width)) - 1;
    for (let i = start; i < start + 8; i++) {
      const cell = cells[i];
      const flipped = cell ^ copy[i];
      if (flipped === 0) continue;
      copy[i] = cell;
      for (let byte = 0; byte < 4; byte += width) {
        if (((flipped >> (8 * byte)) & mask) === 0) continue;
        const index = (4 * i + byte) >>> shift;
        const slot = lanes === 1 ? index : (index / lanes) | 0;
        changed[(slot >> 5) * lanes + index - slot * lanes] |= 1 << slot;
      }
    }
  }
}
