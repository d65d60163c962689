import { isSame, tryCapture } from '../../../core/plain/copy.js';
import type { NumberArray, Store } from '../../../internal/data.js';
import type { CodecDefinition } from '../../shared/codec.js';
import { EMPTY, IntList, setBit, withRoom } from '../arrays.js';
import { throwBadPacket } from '../errors.js';
import { Steps } from '../format.js';
import type { FieldSpec } from '../protocol.js';
import type { Stage } from './stage.js';

/** What a lane of the packet is for. */
export const enum Rows {
  /** Rows that the world cannot have yet, so there is nothing to compare. */
  New,
  /** Whole rows. Those that would change are noted in `stage.differs`. */
  Whole,
  Patched,
}

/** The values that a packet has for one field, read and checked but not yet in the world. */
export abstract class StagedColumn {
  /** Two per value: its index in the column, and the value. */
  protected readonly cells = new IntList();

  constructor(
    protected readonly stage: Stage,
    readonly lanes: number,
  ) {}

  /** Reads one lane of these rows. */
  abstract read(rows: IntList, lane: number, kind: Rows): void;

  /** Writes to the world, once the new rows are attached. A number in a row that the entity lacks does no harm. */
  abstract write(): void;

  /** Writes the numbers alone, and remembers nothing of them. */
  preview(): void {}

  clear(): void {
    this.cells.count = 0;
  }
}

type Integers = Int8Array | Int16Array | Int32Array;

/** Numbers that come bit for bit. */
class BitsColumn extends StagedColumn {
  constructor(
    stage: Stage,
    lanes: number,
    protected readonly integers: Integers,
  ) {
    super(stage, lanes);
  }

  read({ items, count }: IntList, lane: number, kind: Rows): void {
    const { integers, lanes } = this;
    const { reader, differs } = this.stage;
    const { data } = reader;
    const width = integers.BYTES_PER_ELEMENT;
    let at = reader.take(count * width);
    const cells = this.cells.reserve(2 * count);
    let top = this.cells.count;
    for (let k = 0; k < count; k++, at += width) {
      const slot = items[k];
      if (slot < 0) continue;
      const index = slot * lanes + lane;
      const value = width === 4 ? data.getInt32(at, true) : width === 2 ? data.getInt16(at, true) : data.getInt8(at);
      if (kind === Rows.Whole && integers[index] !== value) differs[slot >> 5] |= 1 << slot;
      cells[top++] = index;
      cells[top++] = value;
    }
    this.cells.count = top;
  }

  write(): void {
    const { integers } = this;
    const { items, count } = this.cells;
    for (let k = 0; k < count; k += 2) integers[items[k]] = items[k + 1];
  }

  override preview(): void {
    this.write();
  }
}

/** Entities, which become local handles. */
class ReferenceColumn extends BitsColumn {
  override read({ items, count }: IntList): void {
    const { stage, cells } = this;
    for (let k = 0; k < count; k++) {
      const slot = items[k];
      const target = stage.readName();
      if (slot < 0) continue;
      const handle = target < 0 ? 0 : stage.replicas.localAt(target);
      if (this.integers[slot] !== handle) setBit(stage.differs, slot);
      cells.push(slot);
      cells.push(handle);
    }
  }
}

/** Floats that come as whole steps. It keeps the steps, so what the client writes to the column causes no drift. */
class QuantizedColumn extends StagedColumn {
  private steps: Int32Array = EMPTY;
  private readonly probe: Float32Array | Float64Array;

  constructor(
    stage: Stage,
    lanes: number,
    private readonly floats: Float32Array | Float64Array,
    private readonly step: number,
  ) {
    super(stage, lanes);
    this.probe = floats.slice(0, 1);
  }

  read({ items, count }: IntList, lane: number, kind: Rows): void {
    const { lanes, stage, floats, probe } = this;
    const { reader } = stage;
    reader.requireLeft(count);
    this.steps = withRoom(this.steps, stage.room * lanes);
    const { steps } = this;
    const cells = this.cells.reserve(2 * count);
    let top = this.cells.count;
    for (let k = 0; k < count; k++) {
      const slot = items[k];
      const zigzag = reader.varint();
      const given = (zigzag >> 1) ^ -(zigzag & 1);
      const exactAt = given === Steps.Beyond ? reader.take(8) : 0;
      if (slot < 0) continue;
      const index = slot * lanes + lane;
      const value = given + (kind === Rows.Patched ? steps[index] : 0);
      if (exactAt === 0 && Math.abs(value) > Steps.Most) throwBadPacket('a quantized value is out of range');
      cells[top++] = exactAt === 0 ? index : ~index;
      cells[top++] = exactAt === 0 ? value : exactAt;
      if (kind !== Rows.Whole) continue;
      probe[0] = exactAt === 0 ? value * this.step : reader.data.getFloat64(exactAt, true);
      if (!Object.is(probe[0], floats[index])) setBit(stage.differs, slot);
    }
    this.cells.count = top;
  }

  write(): void {
    this.put(this.steps);
  }

  override preview(): void {
    this.put(null);
  }

  /** The cells of a value that is `Beyond` are the complement of its index, and its place in the packet. */
  private put(steps: Int32Array | null): void {
    const { floats, step } = this;
    const { items, count } = this.cells;
    for (let k = 0; k < count; k += 2) {
      const index = items[k];
      const value = items[k + 1];
      if (index >= 0) floats[index] = value * step;
      else floats[~index] = this.stage.reader.data.getFloat64(value, true);
      if (steps !== null) steps[index >= 0 ? index : ~index] = index >= 0 ? value : 0;
    }
  }
}

/** A `str` or a `ref`. Its `cells` have only slots. */
class ObjectColumn extends StagedColumn {
  private readonly values: unknown[] = [];

  constructor(
    stage: Stage,
    private readonly store: Store,
    /** Its place among the component's objects. */
    private readonly at: number,
    private readonly codec: CodecDefinition | null,
  ) {
    super(stage, 1);
  }

  read({ items, count }: IntList): void {
    const { stage, codec } = this;
    const { array } = this.store.columns.objects[this.at];
    for (let k = 0; k < count; k++) {
      const slot = items[k];
      const data = codec === null ? stage.reader.string() : stage.reader.blob();
      if (slot < 0 || stage.isPreview) continue;
      const value = codec === null ? data : stage.decode(codec, data);
      if (array[slot] !== value && !this.holds(slot, array[slot], value)) setBit(stage.differs, slot);
      this.values[this.cells.count] = value;
      this.cells.push(slot);
    }
  }

  /** Equal plain data is no change to an immutable row, whose hooks would hear of it. */
  private holds(slot: number, present: unknown, value: unknown): boolean {
    const copy = this.store.definition.mutable || !this.store.has(slot) ? undefined : tryCapture(present, null);
    return copy !== undefined && isSame(copy, tryCapture(value, null));
  }

  write(): void {
    const { store, values } = this;
    const { replicas, changes } = this.stage;
    const { items, count } = this.cells;
    for (let k = 0; k < count; k++) {
      const isNews = store.definition.mutable || replicas.isArriving(items[k]) || changes.has(items[k], store);
      if (isNews && store.has(items[k])) store.columns.writeObject(this.at, items[k], values[k]);
    }
  }

  override clear(): void {
    this.values.fill(undefined, 0, this.cells.count);
    super.clear();
  }
}

export function stagedColumn(stage: Stage, store: Store, { type, index, at, step, codec }: FieldSpec): StagedColumn {
  if (type.isObject) return new ObjectColumn(stage, store, at, codec);
  const column = store.columns.arrays[index] as NumberArray;
  const lanes = type.stride;
  if (step > 0) return new QuantizedColumn(stage, lanes, column as Float32Array, step);
  const { buffer, byteOffset, byteLength, BYTES_PER_ELEMENT: width } = column;
  const Type = width === 1 ? Int8Array : width === 2 ? Int16Array : Int32Array;
  const integers = new Type(buffer as ArrayBuffer, byteOffset, byteLength / Type.BYTES_PER_ELEMENT);
  if (type.isEntity) return new ReferenceColumn(stage, 1, integers);
  return new BitsColumn(stage, width === 8 ? 2 * lanes : lanes, integers);
}
