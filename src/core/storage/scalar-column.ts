export type NumberArray =
  Float32Array | Float64Array | Int8Array | Uint8Array | Int16Array | Uint16Array | Int32Array | Uint32Array;

const enum Cell {
  Float32,
  Int32,
  Float64,
  Int8,
  Int16,
}

/**
 * One number of a row, at index `slot * stride + offset` of a column. A `vec` has one per element.
 *
 * A store that sees more than four kinds of typed array boxes every double, so each kind of cell has a view and a
 * store of its own. Signed and unsigned cells share one, since they convert to the same bits.
 */
export class ScalarColumn {
  private readonly cell: Cell;
  /** For an unsigned cell, how far short of 32 bits it is. Otherwise -1. */
  private readonly padding: number;
  private readonly float32: Float32Array;
  private readonly int32: Int32Array;
  private readonly float64: Float64Array;
  private readonly int8: Int8Array;
  private readonly int16: Int16Array;

  constructor(
    column: NumberArray,
    private readonly stride: number,
    private readonly offset: number,
    /** The column of the row's next number. */
    readonly next: ScalarColumn | null,
  ) {
    const { buffer, byteOffset, length, BYTES_PER_ELEMENT: bytes } = column;
    if (bytes === 4) this.cell = column instanceof Float32Array ? Cell.Float32 : Cell.Int32;
    else this.cell = bytes === 8 ? Cell.Float64 : bytes === 1 ? Cell.Int8 : Cell.Int16;
    this.padding = column.constructor.name.startsWith('U') ? 32 - 8 * bytes : -1;
    const lengthAs = (cell: Cell): number => (cell === this.cell ? length : 0);
    this.float32 = new Float32Array(buffer, byteOffset, lengthAs(Cell.Float32));
    this.int32 = new Int32Array(buffer, byteOffset, lengthAs(Cell.Int32));
    this.float64 = new Float64Array(buffer, byteOffset, lengthAs(Cell.Float64));
    this.int8 = new Int8Array(buffer, byteOffset, lengthAs(Cell.Int8));
    this.int16 = new Int16Array(buffer, byteOffset, lengthAs(Cell.Int16));
  }

  /** The number comes by index because a double passed to a call that is not inlined is boxed. */
  write(slot: number, numbers: Float64Array, at: number): void {
    const { cell } = this;
    const index = slot * this.stride + this.offset;
    const number = numbers[at];
    if (cell === Cell.Float32) this.float32[index] = number;
    else if (cell === Cell.Int32) this.int32[index] = number;
    else if (cell === Cell.Float64) this.float64[index] = number;
    else if (cell === Cell.Int8) this.int8[index] = number;
    else this.int16[index] = number;
  }

  /** Writes one number to each of `slots[start..end]`. */
  fill(slots: Int32Array, start: number, end: number, numbers: Float64Array, at: number): void {
    const { cell, stride, float32, int32 } = this;
    const number = numbers[at];
    let k = start;
    for (; stride === 1 && cell === Cell.Float32 && k + 4 <= end; k += 4) {
      float32[slots[k]] = float32[slots[k + 1]] = float32[slots[k + 2]] = float32[slots[k + 3]] = number;
    }
    for (; stride === 1 && cell === Cell.Int32 && k + 4 <= end; k += 4) {
      int32[slots[k]] = int32[slots[k + 1]] = int32[slots[k + 2]] = int32[slots[k + 3]] = number;
    }
    for (; k < end; k++) this.write(slots[k], numbers, at);
  }

  read(slot: number, numbers: Float64Array, at: number): void {
    const { cell } = this;
    const index = slot * this.stride + this.offset;
    if (cell === Cell.Float32) numbers[at] = this.float32[index];
    else if (cell === Cell.Float64) numbers[at] = this.float64[index];
    else {
      const signed = (cell === Cell.Int32 ? this.int32 : cell === Cell.Int8 ? this.int8 : this.int16)[index];
      numbers[at] = this.padding < 0 ? signed : (signed << this.padding) >>> this.padding;
    }
  }
}

/** Copies row `from` of an array to every row up to `to`. Unlike `fill`, it takes no number that might be boxed. */
export function repeat(array: NumberArray, from: number, to: number, stride: number): void {
  for (let done = 1; from + done < to; done *= 2) {
    array.copyWithin((from + done) * stride, from * stride, (from + Math.min(done, to - from - done)) * stride);
  }
}
