import type { NumberArray } from '../../../internal/data.js';
import { type Encoded, putVarint } from '../../shared/bytes.js';
import { attempt, type CodecDefinition } from '../../shared/codec.js';
import { isSameEncoded } from '../../shared/resources.js';
import { EMPTY, hasBit, type IntList, withRoom } from '../arrays.js';
import { Limit, Steps } from '../format.js';
import type { FieldSpec } from '../protocol.js';
import type { PacketWriter } from './packet-writer.js';
import { Shadow } from './shadow.js';

/** One field as it was at the last scan. */
export interface SentColumn {
  readonly lanes: number;
  /** About how many bytes it costs to send a value that has not changed. */
  readonly width: number;
  /** What the last scan found, as in `Shadow`. It may have bits for slots that are no members. */
  readonly changed: Int32Array;
  /** The exact values, if they are numbers. */
  readonly shadow?: Shadow;
  /** All of a scan that can fail. It changes nothing that a packet is made from. */
  prepare(members: Int32Array, words: number): void;
  scan(members: Int32Array, words: number): void;
  /** Writes one lane of these slots: whole, or for a peer that has the scan before. */
  write(out: PacketWriter, slots: IntList, lane: number, isPatch: boolean): void;
}

/** Numbers that are sent bit for bit. */
class BitsColumn extends Shadow implements SentColumn {
  readonly shadow: Shadow = this;

  prepare(_: Int32Array, words: number): void {
    this.grow(words);
  }

  write(out: PacketWriter, { items, count }: IntList, lane: number): void {
    const { copy, lanes, width } = this;
    out.reserve(count * width);
    const { data, at } = out;
    for (let k = 0; k < count; k++) {
      const index = items[k] * lanes + lane;
      if (width === 4) data.setInt32(at + 4 * k, copy[index], true);
      else if (width === 2) data.setInt16(at + 2 * k, copy[index >> 1] >> (index << 4), true);
      else data.setInt8(at + k, copy[index >> 2] >> (index << 3));
    }
    out.at += count * width;
  }
}

/** Floats that are sent as whole steps. A change of less than a step is none. */
class QuantizedColumn implements SentColumn {
  readonly width = 1;
  readonly shadow: Shadow;
  private floats: Float32Array | Float64Array;
  private steps: Int32Array = EMPTY;
  /** For a number that has `changed`: by how many steps. */
  private deltas: Int32Array = EMPTY;
  private hasBeenBeyond = false;

  constructor(
    column: Float32Array | Float64Array,
    readonly lanes: number,
    private readonly step: number,
  ) {
    this.shadow = new Shadow(column, lanes, column.BYTES_PER_ELEMENT);
    this.floats = column.slice(0, 0);
  }

  get changed(): Int32Array {
    return this.shadow.changed;
  }

  prepare(_: Int32Array, words: number): void {
    const { shadow } = this;
    shadow.grow(words);
    if (this.floats.byteLength !== shadow.copy.byteLength) {
      const { buffer, byteLength } = shadow.copy;
      this.floats = shadow.width === 4 ? new Float32Array(buffer) : new Float64Array(buffer, 0, byteLength >>> 3);
    }
    this.steps = withRoom(this.steps, words * 32 * this.lanes);
    this.deltas = withRoom(this.deltas, words * 32 * this.lanes);
  }

  scan(members: Int32Array, words: number): void {
    const { shadow, lanes, floats, steps, deltas, step } = this;
    const { changed } = shadow;
    shadow.scan(members, words);
    for (let word = 0, entry = 0; word < words; word++) {
      for (let lane = 0; lane < lanes; lane++, entry++) {
        for (let bits = changed[entry]; bits !== 0; bits &= bits - 1) {
          const index = ((word << 5) | (31 - Math.clz32(bits & -bits))) * lanes + lane;
          const whole = Math.floor(floats[index] / step + 0.5);
          const now = whole >= -Steps.Most && whole <= Steps.Most ? whole | 0 : Steps.Beyond;
          const before = steps[index];
          deltas[index] = now - (before === Steps.Beyond ? 0 : before);
          steps[index] = now;
          if (now === Steps.Beyond) this.hasBeenBeyond = true;
          else if (now === before) changed[entry] ^= bits & -bits;
        }
      }
    }
  }

  write(out: PacketWriter, { items, count }: IntList, lane: number, isPatch: boolean): void {
    const { lanes, changed, steps, hasBeenBeyond } = this;
    const values = isPatch ? this.deltas : this.steps;
    out.reserve(count * (hasBeenBeyond ? 13 : 5));
    const { bytes } = out;
    let { at } = out;
    for (let k = 0; k < count; k++) {
      const slot = items[k];
      const isStill = isPatch && (changed[(slot >> 5) * lanes + lane] & (1 << slot)) === 0;
      const index = slot * lanes + lane;
      const isBeyond = hasBeenBeyond && steps[index] === Steps.Beyond;
      const value = isBeyond ? Steps.Beyond : isStill ? 0 : values[index];
      at = putVarint(bytes, at, (value << 1) ^ (value >> 31));
      if (!isBeyond) continue;
      out.data.setFloat64(at, this.floats[index], true);
      at += 8;
    }
    out.at = at;
  }
}

/** What a peer is being sent, as far as references care. */
export interface Sight {
  /** The slot + 1 of an entity that the peer sees, and otherwise 0. */
  nameOf(handle: number): number;
  /** The entities that this packet brings. */
  readonly arriving: Int32Array;
}

/** Handles. Each peer gets its own reading of them, since one to a hidden entity is none. */
export class ReferenceColumn implements SentColumn {
  readonly lanes = 1;
  readonly width = 1;
  readonly shadow: Shadow;
  /** After `review`: the rows whose reading has changed for that peer. */
  changed: Int32Array = EMPTY;
  /** After `review`: that peer's reading of each row. */
  private names: Int32Array = EMPTY;

  constructor(column: NumberArray) {
    this.shadow = new Shadow(column, 1, 4);
  }

  prepare(_: Int32Array, words: number): void {
    this.shadow.grow(words);
    this.changed = withRoom(this.changed, words);
    this.names = withRoom(this.names, words * 32);
  }

  scan(members: Int32Array, words: number): void {
    this.shadow.scan(members, words);
  }

  /** Reads the `rows` for one peer. `resolved` has the rows in which it holds an entity, and is brought up to date. */
  review(sight: Sight, rows: Int32Array, resolved: Int32Array, words: number, isNews: boolean): void {
    const { shadow, changed, names } = this;
    for (let word = 0; word < words; word++) {
      let named = 0;
      let fresh = isNews ? shadow.changed[word] : 0;
      for (let bits = rows[word]; bits !== 0; bits &= bits - 1) {
        const slot = (word << 5) | (31 - Math.clz32(bits & -bits));
        const name = sight.nameOf(shadow.copy[slot]);
        names[slot] = name;
        if (name === 0) continue;
        named |= bits & -bits;
        if (hasBit(sight.arriving, name - 1)) fresh |= bits & -bits;
      }
      changed[word] = (named ^ resolved[word]) | (named & fresh);
      resolved[word] = named;
    }
  }

  write(out: PacketWriter, { items, count }: IntList): void {
    for (let k = 0; k < count; k++) out.varint(this.names[items[k]]);
  }
}

/** `data`, out of the reach of a codec that reuses its buffer, or `before` itself if that is equal. */
export function keptData(data: Encoded, before: Encoded | null): Encoded {
  return isSameEncoded(data, before) ? (before as Encoded) : typeof data === 'string' ? data : new Uint8Array(data);
}

/** A `str`, or a `ref` as its codec encodes it. An object can change in place, so each scan encodes every one. */
class ObjectColumn implements SentColumn {
  readonly lanes = 1;
  readonly width = Limit.Varint;
  changed: Int32Array = EMPTY;
  private readonly data: Encoded[] = [];
  /** What `prepare` found. */
  private readonly next: Encoded[] = [];

  constructor(
    private readonly column: readonly unknown[],
    private readonly codec: CodecDefinition | null,
  ) {}

  prepare(members: Int32Array, words: number): void {
    const { data, next, codec } = this;
    this.changed = withRoom(this.changed, words);
    for (let slot = data.length; slot < words * 32; slot++) data[slot] = next[slot] = '';
    if (codec === null) this.encode(members, words);
    else this.encodeByCodec(codec, members, words);
  }

  private encodeByCodec({ owner, field }: CodecDefinition, members: Int32Array, words: number): void {
    attempt(`codec of ${owner.name}.${field}`, () => this.encode(members, words));
  }

  private encode(members: Int32Array, words: number): void {
    const { column, codec, data, next } = this;
    for (let slot = 0; slot < words * 32; slot++) {
      if (!hasBit(members, slot)) next[slot] = '';
      else next[slot] = codec === null ? String(column[slot]) : keptData(codec.encode(column[slot]), data[slot]);
    }
  }

  scan(_: Int32Array, words: number): void {
    const { changed, data, next } = this;
    changed.fill(0);
    for (let slot = 0; slot < words * 32; slot++) {
      if (next[slot] === data[slot]) continue;
      data[slot] = next[slot];
      changed[slot >> 5] |= 1 << slot;
    }
  }

  write(out: PacketWriter, { items, count }: IntList): void {
    for (let k = 0; k < count; k++) out.blob(this.data[items[k]]);
  }
}

export function sentColumn({ type, step, codec }: FieldSpec, column: NumberArray | unknown[]): SentColumn {
  if (Array.isArray(column)) return new ObjectColumn(column, codec);
  if (type.isEntity) return new ReferenceColumn(column);
  if (step > 0) return new QuantizedColumn(column as Float32Array, type.stride, step);
  return type.bytes === 8
    ? new BitsColumn(column, 2 * type.stride, 4)
    : new BitsColumn(column, type.stride, type.bytes);
}
