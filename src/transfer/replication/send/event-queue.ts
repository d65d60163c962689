import { Value } from '../../../core/schema/value.js';
import { withRoom } from '../arrays.js';
import type { EventSpec } from '../protocol.js';
import type { PacketWriter } from './packet-writer.js';

/** Gives what to keep in place of a handle: 0 for one that must not be told. */
export interface HandleFilter {
  pass(handle: number): number;
}

const enum Cell {
  /** As in a packet: the type, and whether it is a first hop. */
  Code,
  Target,
  Numbers,
}

/** Events' hops, oldest first. Each is its `Cell`s and numbers in `numbers`, and one entry of `objects` per `str` or `ref`. */
export class EventQueue {
  /** How many first hops it has. */
  count = 0;
  private numbers: Float64Array = new Float64Array(0);
  private readonly objects: string[] = [];
  private head = 0;
  private tail = 0;
  private objectHead = 0;
  private objectTail = 0;
  /** The values of the hop at hand. */
  private readonly cursor = new Value(this.numbers, 0, this.objects);

  constructor(private readonly specs: readonly EventSpec[]) {}

  clear(): void {
    for (let i = 0; i < this.objectTail; i++) this.objects[i] = '';
    this.count = this.head = this.tail = this.objectHead = this.objectTail = 0;
  }

  /** Moves `cursor` to a hop, and returns its code. */
  private open(at: number): number {
    this.cursor.numbers = this.numbers;
    this.cursor.at = at + Cell.Numbers;
    return this.numbers[at + Cell.Code] | 0;
  }

  /** Returns where the hop after that of `cursor` is. */
  private pass(code: number): number {
    const { numberCount, objectCount } = this.specs[(code - 1) >> 1].definition;
    this.cursor.objectAt += objectCount;
    return this.cursor.at + numberCount;
  }

  /** Adds those of `from`, each as far as its hops pass. Says whether older ones had to go, to keep to `limit`. */
  take(from: EventQueue, filter: HandleFilter, limit: number): boolean {
    let hasDropped = false;
    from.cursor.objectAt = from.objectHead;
    for (let at = from.head, isHeard = false; at < from.tail; ) {
      const code = from.open(at);
      const given = from.numbers[at + Cell.Target] | 0;
      const target = filter.pass(given);
      isHeard = (given === 0 || target !== 0) && ((code & 1) === 0 || isHeard);
      if (isHeard) this.push(code, target, from.cursor, filter);
      if (this.count > limit) {
        this.shift();
        hasDropped = true;
        isHeard &&= limit > 0;
      }
      at = from.pass(code);
    }
    return hasDropped;
  }

  push(code: number, target: number, { numbers: from, at, objects, objectAt }: Value, filter: HandleFilter): void {
    const { definition, references } = this.specs[(code - 1) >> 1];
    const { numberCount, objectCount } = definition;
    if (this.tail + Cell.Numbers + numberCount > this.numbers.length) this.makeRoom(Cell.Numbers + numberCount);
    const { numbers, tail } = this;
    numbers[tail + Cell.Code] = code;
    numbers[tail + Cell.Target] = target;
    for (let i = 0; i < numberCount; i++) numbers[tail + Cell.Numbers + i] = from[at + i];
    for (let i = 0; i < references.length; i++)
      numbers[tail + Cell.Numbers + references[i]] = filter.pass(from[at + references[i]] | 0);
    for (let i = objectAt; i < objectAt + objectCount; i++)
      this.objects[this.objectTail++] = typeof objects[i] === 'string' ? (objects[i] as string) : '';
    this.tail += Cell.Numbers + numberCount;
    this.count += ~code & 1;
  }

  /** Drops the oldest event, with all its hops. */
  private shift(): void {
    this.cursor.objectAt = this.objectHead;
    do this.head = this.pass(this.open(this.head));
    while (this.head < this.tail && this.open(this.head) & 1);
    this.objectHead = this.cursor.objectAt;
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
    this.cursor.objectAt = this.objectHead;
    for (let at = this.head; at < this.tail; ) {
      const code = this.open(at);
      out.varint(code);
      out.varint(this.numbers[at + Cell.Target] | 0);
      out.fields(this.specs[(code - 1) >> 1].definition, this.cursor);
      at = this.pass(code);
    }
    out.varint(0);
  }
}
