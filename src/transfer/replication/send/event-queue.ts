import { Kind } from '../../../core/schema/fields.js';
import type { Value } from '../../../core/schema/value.js';
import { withRoom } from '../arrays.js';
import type { ProtocolDefinition } from '../protocol.js';
import type { PacketWriter } from './packet-writer.js';

/** Gives what to keep in place of a handle: 0 for one that must not be told. */
export interface HandleFilter {
  pass(handle: number): number;
}

const enum Cell {
  Type,
  Target,
  Numbers,
}

/** Events, oldest first. Each is its `Cell`s and numbers in `numbers`, and one entry of `objects` per `str` or `ref`. */
export class EventQueue {
  count = 0;
  private numbers: Float64Array = new Float64Array(0);
  private readonly objects: string[] = [];
  private head = 0;
  private tail = 0;
  private objectHead = 0;
  private objectTail = 0;

  constructor(private readonly protocol: ProtocolDefinition) {}

  clear(): void {
    for (let i = 0; i < this.objectTail; i++) this.objects[i] = '';
    this.count = this.head = this.tail = this.objectHead = this.objectTail = 0;
  }

  /** Adds an event of the world. */
  record(type: number, target: number, data: Value, filter: HandleFilter): void {
    this.push(type, filter.pass(target), data.numbers, data.at, data.objects, data.objectAt, filter);
  }

  /** Adds those of `from` that have no target, or one that passes. Says whether older ones had to go, to keep to `limit`. */
  take(from: EventQueue, filter: HandleFilter, limit: number): boolean {
    const { numbers, objects } = from;
    let hasDropped = false;
    for (let at = from.head, objectAt = from.objectHead; at < from.tail; ) {
      const type = numbers[at + Cell.Type] | 0;
      const given = numbers[at + Cell.Target] | 0;
      const target = filter.pass(given);
      if (given === 0 || target !== 0) this.push(type, target, numbers, at + Cell.Numbers, objects, objectAt, filter);
      if (this.count > limit) {
        this.shift();
        hasDropped = true;
      }
      const { definition } = this.protocol.events[type];
      at += Cell.Numbers + definition.numberCount;
      objectAt += definition.objectCount;
    }
    return hasDropped;
  }

  private push(
    type: number,
    target: number,
    from: Float64Array,
    at: number,
    objects: readonly unknown[],
    objectAt: number,
    filter: HandleFilter,
  ): void {
    const { fields, numberCount } = this.protocol.events[type].definition;
    if (this.tail + Cell.Numbers + numberCount > this.numbers.length) this.makeRoom(Cell.Numbers + numberCount);
    const { numbers, tail } = this;
    numbers[tail + Cell.Type] = type;
    numbers[tail + Cell.Target] = target;
    for (let i = 0; i < numberCount; i++) numbers[tail + Cell.Numbers + i] = from[at + i];
    for (let i = 0; i < fields.length; i++) {
      const { kind } = fields[i].type;
      const place = fields[i].at;
      if (kind === Kind.Entity) numbers[tail + Cell.Numbers + place] = filter.pass(from[at + place] | 0);
      else if (kind >= Kind.Str)
        this.objects[this.objectTail++] = kind === Kind.Str ? (objects[objectAt + place] as string) : '';
    }
    this.tail += Cell.Numbers + numberCount;
    this.count++;
  }

  private shift(): void {
    const { numberCount, objectCount } = this.protocol.events[this.numbers[this.head + Cell.Type] | 0].definition;
    this.head += Cell.Numbers + numberCount;
    this.objectHead += objectCount;
    this.count--;
  }

  /** Moves what waits to the start, and leaves as much again free, so that a full queue seldom does this. */
  private makeRoom(more: number): void {
    const { head, objectHead } = this;
    this.numbers = withRoom(this.numbers, 2 * (this.tail - head + more));
    this.numbers.copyWithin(0, head, this.tail);
    this.objects.copyWithin(0, objectHead, this.objectTail).fill('', this.objectTail - objectHead);
    this.tail -= head;
    this.objectTail -= objectHead;
    this.head = this.objectHead = 0;
  }

  write(out: PacketWriter): void {
    const { numbers, objects } = this;
    for (let at = this.head, objectAt = this.objectHead; at < this.tail; ) {
      const type = numbers[at + Cell.Type] | 0;
      const { fields, numberCount, objectCount } = this.protocol.events[type].definition;
      out.varint(type + 1);
      out.varint(numbers[at + Cell.Target] | 0);
      for (let i = 0; i < fields.length; i++) {
        const { kind, length } = fields[i].type;
        const place = fields[i].at;
        if (kind === Kind.Str) out.blob(objects[objectAt + place]);
        else if (kind !== Kind.Ref)
          for (let k = 0; k < (length || 1); k++) out.number(kind, numbers, at + Cell.Numbers + place + k);
      }
      at += Cell.Numbers + numberCount;
      objectAt += objectCount;
    }
    out.varint(0);
  }
}
