import type { Entity } from '../core/api/entity.js';
import { allocate } from '../core/errors.js';
import type { Definition } from '../core/schema/component.js';
import { entityToNumber } from '../core/schema/entity.js';
import type { Core } from '../internal/core.js';
import type { NumberArray, Store } from '../internal/data.js';
import { revisionsOf } from './revisions.js';

export interface Listening {
  /** Its place in the list that holds it. */
  index: number;
  readonly listener: (() => void) | null;
}

/** What a scan knows of a row. */
const enum Mark {
  /** The entity is alive and has the component. */
  Present = 1,
  /** Its listener is to be told. */
  Due = 2,
}

type Cells = Int8Array | Int16Array | Int32Array;

/** One number column, and a copy of its subscribed rows. They are compared as bits, so NaN equals itself. */
class Lane {
  private readonly column: Cells;
  /** Cells per row: an `f64` has two, and a `vec` those of all its elements. */
  private readonly width: number;
  private readonly seen: Cells;

  constructor({ buffer, byteOffset, byteLength, BYTES_PER_ELEMENT: bytes }: NumberArray, length: number, room: number) {
    const type = (bytes === 1 ? Int8Array : bytes === 2 ? Int16Array : Int32Array) as Int32ArrayConstructor;
    this.column = new type(buffer, byteOffset, byteLength / type.BYTES_PER_ELEMENT);
    this.width = (length * bytes) / type.BYTES_PER_ELEMENT;
    this.seen = allocate(type, room * this.width);
  }

  /** Brings the copy up to date, and marks the present rows that differed. */
  scan(slots: Int32Array, marks: Uint8Array, count: number): void {
    const { column, seen, width } = this;
    for (let cell = 0; cell < width; cell++) {
      for (let k = 0, at = cell * marks.length; k < count; k++, at++) {
        const bits = column[slots[k] * width + cell];
        if (bits === seen[at]) continue;
        seen[at] = bits;
        if (marks[k] === Mark.Present) marks[k] |= Mark.Due;
      }
    }
  }
}

/**
 * The subscribed rows of one component, column by column, as the last scan saw them. It only finds the rows that may
 * have changed: each reading decides whether it really has. So after any change to the list of rows, it is enough to
 * mark those concerned as due.
 */
export class RowTable {
  readonly rows: Listening[] = [];
  private store: Store | null = null;
  /** That of the store's journal at the last scan. */
  private position = -1;
  private handles: Int32Array = allocate(Int32Array, 0);
  private slots: Int32Array = this.handles;
  private marks: Uint8Array = allocate(Uint8Array, 0);
  private lanes: Lane[] = [];
  /** A copy for each `str` or `ref` column. */
  private objects: unknown[][] = [];

  constructor(
    private readonly core: Core,
    readonly definition: Definition,
  ) {}

  add(row: Listening, entity: Entity): void {
    const { entities, capacity } = this.core;
    const k = this.rows.length;
    if (k === this.handles.length) this.grow(Math.max(16, 2 * k));
    this.rows.push(row);
    row.index = k;
    this.handles[k] = entityToNumber(entity);
    // Another world's handle may name a slot that this one lacks.
    this.slots[k] = entities.slot(entity) % capacity;
    this.marks[k] = Mark.Due;
  }

  delete({ index }: Listening): void {
    const last = this.rows.pop() as Listening;
    const end = this.rows.length;
    for (const seen of this.objects) seen[index] = seen[end] = undefined;
    if (index === end) return;
    this.rows[index] = last;
    last.index = index;
    this.handles[index] = this.handles[end];
    this.slots[index] = this.slots[end];
    this.marks[index] = Mark.Due;
  }

  markDue({ index }: Listening): void {
    this.marks[index] = Mark.Due;
  }

  /** Adds to `due` the rows that have come, gone or been written since the last scan. */
  scan(due: Listening[]): void {
    const store = this.store ?? this.meet();
    if (store === null) return;
    const { rows, handles, slots, marks, lanes, objects } = this;
    const count = rows.length;
    for (let i = 0; i < lanes.length; i++) lanes[i].scan(slots, marks, count);
    for (let i = 0; i < objects.length; i++) this.scanObjects(store.columns.objects[i].array, objects[i]);
    const living = this.core.entities.handles;
    const { mask, bit } = store;
    // In a large world each row's mask is one more cache miss, which a quiet journal saves. It cannot save the handle,
    // since a restore may give a slot to another entity and leave the members as they were.
    const position = store.checkpoint();
    const sameMembers = position === this.position;
    this.position = position;
    for (let k = 0; k < count; k++) {
      const slot = slots[k];
      const isMember = (sameMembers && marks[k] === Mark.Present) || (mask[slot] & bit) !== 0;
      const mark = isMember && living[slot] === handles[k] ? Mark.Present : 0;
      if (mark === marks[k]) continue;
      marks[k] = mark;
      due.push(rows[k]);
    }
  }

  private scanObjects(column: unknown[], seen: unknown[]): void {
    const { slots, marks } = this;
    for (let k = 0, count = this.rows.length; k < count; k++) {
      const object = slots[k] < column.length ? column[slots[k]] : undefined;
      if (Object.is(object, seen[k])) continue;
      seen[k] = object;
      if (marks[k] === Mark.Present) marks[k] |= Mark.Due;
    }
  }

  /** Makes the copies, if the world has met the component. */
  private meet(): Store | null {
    const store = this.core.findStore(this.definition);
    if (store === null) return null;
    const room = this.handles.length;
    const { fields } = this.definition;
    const { arrays, objects } = store.columns;
    this.lanes = arrays.flatMap((array, i) =>
      Array.isArray(array) ? [] : [new Lane(array, fields[i].type.length || 1, room)],
    );
    const revisions = revisionsOf(this.core, store);
    if (revisions !== null) this.lanes.push(new Lane(revisions, 1, room));
    this.objects = objects.map(() => new Array(room).fill(undefined));
    this.marks.fill(Mark.Due);
    this.store = store;
    return store;
  }

  private grow(room: number): void {
    const [handles, slots, marks] = [
      allocate(Int32Array, room),
      allocate(Int32Array, room),
      allocate(Uint8Array, room),
    ];
    handles.set(this.handles);
    slots.set(this.slots);
    this.handles = handles;
    this.slots = slots;
    this.marks = marks;
    // The next scan makes the copies afresh.
    this.store = null;
    this.objects = [];
  }
}
