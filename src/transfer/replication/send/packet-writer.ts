import type { Shape } from '../../../core/schema/shape.js';
import type { Value } from '../../../core/schema/value.js';
import { ByteWriter, putVarint } from '../../shared/bytes.js';
import type { IntList } from '../arrays.js';
import { paddedLength } from '../format.js';

/** The views of one `into`, which are kept so that no packet makes one. */
interface Views {
  readonly data: DataView;
  readonly byLength: Map<number, Uint8Array>;
}

/** Builds one packet at a time, for all the peers of a sender. */
export class PacketWriter extends ByteWriter {
  private readonly views = new WeakMap<Uint8Array, Views>();

  /** An event's fields, but for its refs. */
  fields({ fields }: Shape, { numbers, at, objects, objectAt }: Value): void {
    for (let i = 0; i < fields.length; i++) {
      const { type } = fields[i];
      if (type.isString) this.blob(objects[objectAt + fields[i].at] as string);
      for (let k = at + fields[i].at, end = k + type.stride; !type.isObject && k < end; k++, this.at += type.bytes) {
        this.reserve(8);
        if (!type.isFloat) this.data.setInt32(this.at, numbers[k], true);
        else if (type.bytes === 4) this.data.setFloat32(this.at, numbers[k], true);
        else this.data.setFloat64(this.at, numbers[k], true);
      }
    }
  }

  set({ items, count }: IntList): void {
    const span = count === 0 ? 0 : (items[count - 1] >> 3) - (items[0] >> 3) + 1;
    const isBitmap = span + 2 < count;
    this.varint(count * 2 + (isBitmap ? 1 : 0));
    if (isBitmap) this.bitmap(items, count, span);
    else this.gaps(items, count);
  }

  /** `indices` are places in a list of `total`. */
  subset(indices: IntList, total: number): void {
    if (indices.count === total) this.varint(total * 2);
    else this.set(indices);
  }

  private gaps(items: Int32Array, count: number): void {
    this.reserve(count * 4);
    const { bytes } = this;
    let { at } = this;
    for (let k = 0, next = 0; k < count; next = items[k++] + 1) at = putVarint(bytes, at, items[k] - next);
    this.at = at;
  }

  private bitmap(items: Int32Array, count: number, span: number): void {
    this.varint(items[0] >> 3);
    this.reserve(span);
    const { bytes, at } = this;
    const base = at - (items[0] >> 3);
    bytes.fill(0, at, at + span);
    for (let k = 0; k < count; k++) bytes[base + (items[k] >> 3)] |= 1 << (items[k] & 7);
    this.at += span;
  }

  /** The packet: in `into` if it fits, and otherwise in fresh bytes. */
  finish(into: Uint8Array | undefined): Uint8Array {
    const { at, bytes, data } = this;
    if (into === undefined || at > into.length) return bytes.slice(0, at);
    const views = this.viewsOf(into);
    const length = Math.min(paddedLength(at), into.length);
    const target = views.data;
    let done = 0;
    for (; done + 4 <= at; done += 4) target.setInt32(done, data.getInt32(done, true), true);
    for (; done < length; done++) into[done] = done < at ? bytes[done] : 0;
    let packet = views.byLength.get(length);
    if (packet === undefined) {
      packet = into.subarray(0, length);
      views.byLength.set(length, packet);
    }
    return packet;
  }

  private viewsOf(into: Uint8Array): Views {
    let views = this.views.get(into);
    if (views === undefined || views.data.byteLength !== into.length) {
      views = { data: new DataView(into.buffer, into.byteOffset, into.length), byLength: new Map() };
      this.views.set(into, views);
    }
    return views;
  }
}
