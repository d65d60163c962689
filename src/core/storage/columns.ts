import type { Shape } from '../schema/shape.js';
import { Fresh } from '../schema/value.js';
import type { Arena, ViewType } from './arena.js';
import type { RowUpdate } from './row-update.js';
import { type NumberArray, repeat, ScalarColumn } from './scalar-column.js';

/** Indexed by a field type's `kind`. */
export const ARRAY_TYPES: readonly ViewType<NumberArray>[] = [
  Float32Array,
  Float64Array,
  Int8Array,
  Uint8Array,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Uint8Array,
  Int32Array,
];

/** A `str` or `ref` field. Its array grows to the highest slot written. */
interface ObjectColumn {
  readonly array: unknown[];
  readonly blank: '' | undefined;
  create: (() => unknown) | undefined;
  /** What `create` made for the row that is about to be written. */
  made: unknown;
}

/** One array per field of a component, indexed by slot. The scalars and `objects` are in the order of a `Value`. */
export class ColumnSet {
  readonly firstScalar: ScalarColumn | null = null;
  readonly objects: ObjectColumn[] = [];
  /** In the order of the fields. */
  readonly arrays: (NumberArray | unknown[])[];
  readonly byName: Readonly<Record<string, unknown>>;
  /** Not frozen, since a frozen object is slow to copy. */
  private readonly blankRow: Record<string, unknown>;
  /** What `set` last used, unless it is in use. */
  spareUpdate: RowUpdate | null = null;

  constructor(
    private readonly shape: Shape,
    arena: Arena,
    capacity: number,
  ) {
    this.arrays = shape.fields.map(({ type }) => {
      const { create } = type;
      if (type.isObject) {
        const blank = type.isString ? '' : undefined;
        const array = [blank];
        this.objects.push({ array, blank, create, made: undefined });
        return array;
      }
      return arena.allocate(ARRAY_TYPES[type.kind], capacity * type.stride);
    });
    for (let i = shape.fields.length - 1; i >= 0; i--) {
      const array = this.arrays[i];
      const { stride } = shape.fields[i].type;
      if (Array.isArray(array)) continue;
      for (let offset = stride - 1; offset >= 0; offset--)
        this.firstScalar = new ScalarColumn(array, stride, offset, this.firstScalar);
    }
    this.blankRow = Object.fromEntries(shape.fields.map(({ name }, i) => [name, this.arrays[i]]));
    this.byName = Object.freeze({ ...this.blankRow });
  }

  writeNumbers(slot: number, numbers: Float64Array, at: number): void {
    for (let scalar = this.firstScalar, i = at; scalar !== null; scalar = scalar.next, i = (i + 1) | 0)
      scalar.write(slot, numbers, i);
  }

  /** Copies the row of slot `from` to every slot up to `to`. For a component with no objects. */
  repeatRow(from: number, to: number): void {
    const { fields } = this.shape;
    for (let i = 0; i < fields.length; i++) repeat(this.arrays[i] as NumberArray, from, to, fields[i].type.stride);
  }

  writeObjects(slot: number, objects: unknown[], at: number): void {
    for (let i = 0; i < this.objects.length; i++) {
      const column = this.objects[i];
      this.writeObject(i, slot, objects[at + i] === undefined ? column.made : objects[at + i]);
      column.made = undefined;
    }
  }

  /** Writes one of `objects`, padding it: an array with holes is slower to read. */
  writeObject(index: number, slot: number, object: unknown): void {
    const { array, blank } = this.objects[index];
    while (array.length < slot) array.push(blank);
    array[slot] = object instanceof Fresh ? object.make() : object;
  }

  clearObjects(slot: number): void {
    for (let i = 0; i < this.objects.length; i++) this.objects[i].array[slot] = this.objects[i].blank;
  }

  /** A copy of one row. */
  read(slot: number): Record<string, unknown> {
    const { fields } = this.shape;
    // Spreading defines the keys, so a field named `__proto__` is then assigned like any other.
    const row = { ...this.blankRow };
    for (let i = 0; i < fields.length; i++) {
      const { name, type } = fields[i];
      const array = this.arrays[i];
      if (type.copyOfRow !== undefined) row[name] = type.copyOfRow(array as Float64Array, slot);
      else row[name] = type.isBool ? array[slot] !== 0 : array[slot];
    }
    return row;
  }
}

export type Units = Int32Array | Uint8Array;

/** A column as words or bytes, and how many of those make a row. A float that is copied as one may lose a NaN's bits. */
export function unitsOf(array: NumberArray, stride: number): [units: Units, width: number] {
  const { buffer, byteOffset, byteLength, BYTES_PER_ELEMENT: size } = array;
  if (size < 4) return [new Uint8Array(buffer, byteOffset, byteLength), stride * size];
  return [new Int32Array(buffer, byteOffset, byteLength / 4), (stride * size) / 4];
}
