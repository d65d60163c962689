import { allocate } from '../../../core/errors.js';
import type { FieldType } from '../../../core/schema/fields.js';
import type { Shape } from '../../../core/schema/shape.js';
import type { Value } from '../../../core/schema/value.js';
import { ByteReader } from '../../shared/bytes.js';
import { type IntList, withRoom } from '../arrays.js';
import { throwBadPacket } from '../errors.js';

/** Reads a copy of a packet, which has no alignment and which no other code can change. No read passes its end. */
export class PacketReader extends ByteReader {
  constructor() {
    super(allocate(Uint8Array, 64), throwBadPacket);
  }

  open(packet: Uint8Array): void {
    if (packet.length > this.bytes.length) {
      this.bytes = withRoom(this.bytes, packet.length);
      this.data = new DataView(this.bytes.buffer);
    }
    if (packet.length === 0) throwBadPacket('it is empty');
    this.bytes.set(packet);
    this.at = 0;
    this.end = packet.length;
  }

  /** Most are one byte. */
  override varint(): number {
    const { bytes, at } = this;
    if (at === this.end || bytes[at] >= 0x80) return super.varint(30) | 0;
    this.at = at + 1;
    return bytes[at];
  }

  /** The next of a list of ascending indices below `count`, or -1 at its end. */
  nextIndex(previous: number, count: number): number {
    const index = this.varint() - 1;
    if (index >= count || (index >= 0 && index <= previous)) throwBadPacket('an index is out of range or out of order');
    return index;
  }

  /** An event's fields. Its refs are left for their `create`. */
  fields({ fields }: Shape, { numbers, at, objects, objectAt }: Value): void {
    for (let i = 0; i < fields.length; i++) {
      const { type } = fields[i];
      if (type.isObject) objects[objectAt + fields[i].at] = type.isString ? this.string() : undefined;
      else for (let k = 0; k < type.stride; k++) this.number(type, numbers, at + fields[i].at + k);
    }
  }

  /** An integer comes signed, and its field converts it. */
  private number({ isFloat, bytes }: FieldType, numbers: Float64Array, index: number): void {
    const { data } = this;
    const at = this.take(bytes);
    if (isFloat) numbers[index] = bytes === 4 ? data.getFloat32(at, true) : data.getFloat64(at, true);
    else
      numbers[index] = bytes === 4 ? data.getInt32(at, true) : bytes === 2 ? data.getInt16(at, true) : data.getInt8(at);
  }

  /** Reads a set of numbers below `bound`. */
  set(into: IntList, bound: number): void {
    this.members(this.varint(), into, bound);
  }

  /** Reads a subset of `list`. */
  subset(into: IntList, list: IntList): void {
    const prefix = this.varint();
    const { items: all, count: total } = list;
    const isAll = prefix === total * 2;
    into.count = 0;
    if (isAll) into.reserve(total);
    else this.members(prefix, into, total);
    into.count = prefix >> 1;
    const { items, count } = into;
    for (let k = 0; k < count; k++) items[k] = all[isAll ? k : items[k]];
  }

  private members(prefix: number, into: IntList, bound: number): void {
    const count = prefix >> 1;
    this.requireLeft(prefix & 1 ? count >> 3 : count);
    if (count > bound) throwBadPacket('a set is too large');
    into.count = 0;
    if (prefix & 1) this.bitmap(into.reserve(count + 8), count, bound);
    else this.gaps(into.reserve(count), count, bound);
    into.count = count;
  }

  private gaps(items: Int32Array, count: number, bound: number): void {
    for (let k = 0, next = 0; k < count; next = items[k++] + 1) {
      const gap = this.varint();
      if (gap >= bound - next) throwBadPacket('a slot is out of range');
      items[k] = next + gap;
    }
  }

  private bitmap(items: Int32Array, count: number, bound: number): void {
    const { bytes, end } = this;
    let index = this.varint();
    let { at } = this;
    let found = 0;
    for (; found < count && at < end && index <= bound >> 3; index++) {
      for (let bits = bytes[at++]; bits !== 0; bits &= bits - 1)
        items[found++] = (index << 3) | (31 - Math.clz32(bits & -bits));
    }
    if (found !== count || count === 0 || items[count - 1] >= bound)
      throwBadPacket('a bitmap does not match its count');
    this.at = at;
  }

  /** Refuses anything more but padding. */
  close(): void {
    const { bytes, at, end } = this;
    let isPadding = end - at <= at >> 6;
    for (let i = at; isPadding && i < end; i++) isPadding = bytes[i] === 0;
    if (!isPadding) throwBadPacket('it goes on after its end');
  }
}
