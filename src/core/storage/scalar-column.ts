export type NumberArray =
  Float32Array | Float64Array | Int8Array | Uint8Array | Int16Array | Uint16Array | Int32Array | Uint32Array;

/** The first two are for a column with one number to a row. */
const enum Cell {
  Float32,
  Int32,
  Wide,
  Narrow,
}

/**
 * One number of a row, at index `slot * stride + offset` of a column. A `vec` has one per element.
 *
 * A load or a store that sees more than four kinds of typed array boxes every double, so the column has two names, for
 * cells of four bytes and more and for the rest. The commonest cells have views of their own, which need no check.
 */
export class ScalarColumn {
  private readonly cell: Cell;
  private readonly float32: Float32Array;
  private readonly int32: Int32Array;
  private readonly narrow: NumberArray;

  constructor(
    private readonly wide: NumberArray,
    private readonly stride: number,
    private readonly offset: number,
    /** The column of the row's next number. */
    readonly next: ScalarColumn | null,
  ) {
    const { buffer, byteOffset, length, BYTES_PER_ELEMENT: bytes } = wide;
    if (bytes === 4 && stride === 1) this.cell = wide instanceof Float32Array ? Cell.Float32 : Cell.Int32;
    else this.cell = bytes < 4 ? Cell.Narrow : Cell.Wide;
    const cells = bytes === 4 ? length : 0;
    this.float32 = new Float32Array(buffer, byteOffset, cells);
    this.int32 = new Int32Array(buffer, byteOffset, cells);
    this.narrow = wide;
  }

  /** The number comes by index because a double passed to a call that is not inlined is boxed. */
  write(slot: number, numbers: Float64Array, at: number): void {
    const { cell } = this;
    const number = numbers[at];
    if (cell === Cell.Float32) this.float32[slot] = number;
    else if (cell === Cell.Int32) this.int32[slot] = number;
    else if (cell === Cell.Wide) this.wide[slot * this.stride + this.offset] = number;
    else this.narrow[slot * this.stride + this.offset] = number;
  }

  /** Writes one number to each of `slots[start..end]`. */
  fill(slots: Int32Array, start: number, end: number, numbers: Float64Array, at: number): void {
    const { int32 } = this;
    let k = start;
    if (this.cell <= Cell.Int32 && k < end) {
      this.write(slots[k], numbers, at);
      for (const bits = int32[slots[k]]; k + 4 <= end; k += 4)
        int32[slots[k]] = int32[slots[k + 1]] = int32[slots[k + 2]] = int32[slots[k + 3]] = bits;
    }
    for (; k < end; k++) this.write(slots[k], numbers, at);
  }

  read(slot: number, numbers: Float64Array, at: number): void {
    const { cell } = this;
    if (cell === Cell.Float32) numbers[at] = this.float32[slot];
    else if (cell === Cell.Narrow) numbers[at] = this.narrow[slot * this.stride + this.offset];
    else numbers[at] = this.wide[slot * this.stride + this.offset];
  }
}

/** Copies row `from` of an array to every row up to `to`. Unlike `fill`, it takes no number that might be boxed. */
export function repeat(array: NumberArray, from: number, to: number, stride: number): void {
  for (let done = 1; from + done < to; done *= 2) {
    array.copyWithin((from + done) * stride, from * stride, (from + Math.min(done, to - from - done)) * stride);
  }
}
