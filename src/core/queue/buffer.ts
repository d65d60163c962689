import type { Entity } from '../api/entity.js';
import { allocate } from '../errors.js';
import type { Definition } from '../schema/component.js';
import { Value } from '../schema/value.js';
import { ValueStack } from '../schema/value-stack.js';
import { resized } from '../storage/bits.js';

export const enum Op {
  Spawn,
  Insert,
  InsertIfNew,
  Remove,
  Despawn,
  /** One of the buffer's `actions`. */
  Action,
  /** A user's function, which is the command's one object. */
  Run,
}

/** The cells of one command in `records`. */
export const enum Cell {
  /** The `Op` in the low three bits. Above them, a plan's index or an action's index. */
  Code,
  Entity,
  /** Where its values start in `stack`. */
  NumberAt,
  ObjectAt,
  Count,
}

/** A kind of command that a world gains as it is used: an event's trigger, or a step of relationship upkeep. */
export interface Action {
  readonly name: string;
  /** Null for an event. Upkeep is applied even from a runaway cascade. */
  readonly upkeep: { readonly link: Definition; readonly despawns: boolean } | null;
  /** For the tracer, if it is neither: the function that queued it, its component, and which number is its target. */
  readonly call?: { readonly name: string; readonly definition: Definition; readonly targetAt: number };
  apply(entity: Entity, values: Value): void;
}

const enum Room {
  First = 64,
}

/**
 * Waiting commands, as a stack. The commands that one causes lie above all those queued before, and are gone again
 * before its next sibling starts.
 */
export class CommandBuffer {
  length = 0;
  records: Int32Array = allocate(Int32Array, Room.First * Cell.Count);
  /**
   * Per level of the flushes in progress: the next command of that level, and its end. Each level has a command, and
   * this grows with `records`, so a flush never has to allocate.
   */
  levels: Int32Array = allocate(Int32Array, Room.First * 2);
  readonly stack = new ValueStack();
  /** Where the values of the last whole command end. A refused call may have pushed more. */
  numberEnd = 0;
  objectEnd = 0;
  readonly actions: Action[] = [];

  /** The stack on which to push the next command's values. */
  open(): ValueStack {
    this.stack.truncate(this.numberEnd, this.objectEnd);
    return this.stack;
  }

  /** Runs `other`, which may queue commands, without losing the values pushed since `open`. */
  interrupt(other: () => void): void {
    const { values, numberTop, objectTop } = this.stack;
    const numbers = allocate(Float64Array, Math.max(0, numberTop - this.numberEnd));
    numbers.set(values.numbers.subarray(this.numberEnd, numberTop));
    const objects = values.objects.slice(this.objectEnd, objectTop);
    other();
    this.open().push(new Value(numbers, 0, objects), numbers.length, objects.length);
  }

  /** After this, queueing one command with the values pushed so far cannot fail. */
  makeRoom(): void {
    if (this.length * Cell.Count === this.records.length) this.resize(2 * this.length);
  }

  resize(room: number): void {
    const records = resized(this.records, room * Cell.Count);
    this.levels = resized(this.levels, room * 2);
    this.records = records;
  }

  /** Gives back the memory that a runaway cascade took. */
  shrink(): void {
    this.stack.values.objects.length = this.objectEnd;
    try {
      this.resize(this.length + Room.First);
      this.stack.resize(this.numberEnd + Room.First);
    } catch {
      // The large arrays still serve.
    }
  }

  /** Takes the one object of a command, which lets go of it before the commands that it causes are queued. */
  takeObject(at: number): unknown {
    const { objects } = this.stack.values;
    const object = objects[at];
    objects[at] = undefined;
    if (at === this.objectEnd - 1) this.objectEnd = at;
    return object;
  }

  /** Queues a command with no values. */
  add(op: Op, argument: number, entity: Entity): void {
    this.makeRoom();
    const at = this.length++ * Cell.Count;
    const { records } = this;
    records[at + Cell.Code] = (argument << 3) | op;
    records[at + Cell.Entity] = entity as unknown as number;
    records[at + Cell.NumberAt] = this.numberEnd;
    records[at + Cell.ObjectAt] = this.objectEnd;
  }

  /** Queues a command with `count` numbers and no objects, more quickly than `open` and `close` would. */
  addNumbers(op: Op, argument: number, entity: Entity, values: Value, count: number): void {
    const end = this.numberEnd;
    this.stack.copyNumbers(values, count, end);
    this.add(op, argument, entity);
    this.numberEnd = end + count;
  }

  /** Queues a command with the values pushed since `open`. */
  close(op: Op, argument: number, entity: Entity): void {
    this.add(op, argument, entity);
    this.numberEnd = this.stack.numberTop;
    this.objectEnd = this.stack.objectTop;
  }

  /** Forgets the commands from `length` on, of which there is at least one. */
  truncate(length: number): void {
    this.length = length;
    this.numberEnd = this.records[length * Cell.Count + Cell.NumberAt];
    this.objectEnd = this.records[length * Cell.Count + Cell.ObjectAt];
    this.open();
  }

  opAt(index: number): Op {
    return this.records[index * Cell.Count + Cell.Code] & 7;
  }

  argumentAt(index: number): number {
    return this.records[index * Cell.Count + Cell.Code] >> 3;
  }

  /** Where a command's objects start in `stack`. */
  objectAt(index: number): number {
    return this.records[index * Cell.Count + Cell.ObjectAt];
  }

  /** How much the commands from `from` up to `to` hold, in units of eight bytes. An object counts as a small closure. */
  weight(from: number, to: number): number {
    const { records } = this;
    const isLast = to === this.length;
    const numberEnd = isLast ? this.numberEnd : records[to * Cell.Count + Cell.NumberAt];
    const objectEnd = isLast ? this.objectEnd : this.objectAt(to);
    return (
      3 * (to - from) + numberEnd - records[from * Cell.Count + Cell.NumberAt] + 16 * (objectEnd - this.objectAt(from))
    );
  }

  entityAt(index: number): Entity {
    return this.records[index * Cell.Count + Cell.Entity] as unknown as Entity;
  }
}
