import type { Entity } from '../schema/entity.js';
import { Value } from '../schema/value.js';
import { ValueStack } from '../schema/value-stack.js';
import { grown } from '../storage/bits.js';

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
  /** The `Op` in the low three bits. Above them, a layout's id or an action's index. */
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
  /** Upkeep is applied even from a runaway cascade. */
  readonly upkeep: boolean;
  apply(entity: Entity, values: Value): void;
}

/**
 * Waiting commands, as a stack. The commands that one causes lie above all those queued before, and are gone again
 * before its next sibling starts.
 */
export class CommandBuffer {
  length = 0;
  records: Int32Array = new Int32Array(64 * Cell.Count);
  readonly stack = new ValueStack();
  /** Where the values of the last whole command end. A refused call may have pushed more. */
  private numberEnd = 0;
  objectEnd = 0;
  readonly actions: Action[] = [];

  /** Commands below this belong to a flush in progress. */
  claimed = 0;
  /** How many calls that report faults are in progress. Only the outermost does report. */
  nesting = 0;
  /** Per level of the flushes in progress: the next command of that level, and its end. */
  levels: Int32Array = new Int32Array(64);
  levelTop = 0;
  /** How many flushes are on the call stack. */
  drains = 0;
  /** The length at which the present cascade began, and whether it has been found to run away. */
  cascadeStart = 0;
  dropping = false;
  /** How many cascades have run away in the outermost flush. */
  runaways = 0;

  /** The stack on which to push the next command's values. */
  open(): ValueStack {
    this.stack.truncate(this.numberEnd, this.objectEnd);
    return this.stack;
  }

  /** Runs `other`, which may queue commands, without losing the values pushed since `open`. */
  interrupt(other: () => void): void {
    const { values, numberTop, objectTop } = this.stack;
    const numbers = values.numbers.slice(this.numberEnd, numberTop);
    const objects = values.objects.slice(this.objectEnd, objectTop);
    other();
    this.open().push(new Value(numbers, 0, objects), numbers.length, objects.length);
  }

  /** Queues a command with no values. */
  add(op: Op, argument: number, entity: Entity): void {
    const at = this.length++ * Cell.Count;
    if (at === this.records.length) this.records = grown(this.records);
    const { records } = this;
    records[at + Cell.Code] = (argument << 3) | op;
    records[at + Cell.Entity] = entity as unknown as number;
    records[at + Cell.NumberAt] = this.numberEnd;
    records[at + Cell.ObjectAt] = this.objectEnd;
  }

  /** Queues a command with `count` numbers and no objects, more quickly than `open` and `close` would. */
  addNumbers(op: Op, argument: number, entity: Entity, values: Value, count: number): void {
    const end = this.numberEnd;
    this.add(op, argument, entity);
    this.stack.copyNumbers(values, count, end);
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

  entityAt(index: number): Entity {
    return this.records[index * Cell.Count + Cell.Entity] as unknown as Entity;
  }
}
