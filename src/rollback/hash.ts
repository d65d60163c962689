import { isNaNAt } from './blocks.js';
import { Copy, Form } from './copy.js';

const enum Mix {
  Prime = 0x9e3779b1 | 0,
  Final = 0x85ebca77 | 0,
}

/** The bits that stand for every NaN: the whole of an f32, or the high half of an f64. */
const enum Canonical {
  NaN = 0x7ff80000,
}

/** The bits of an f32. */
const enum Single {
  Magnitude = 0x7fffffff,
  Infinite = 0x7f800000,
}

/** A hash that is the same on every host. It finds accidents, and is no defence against a forger. */
export class Hasher {
  /** Four lanes, so that the multiplications of a long run overlap. In an array, where no engine boxes them. */
  private readonly lanes = new Int32Array(4);
  private readonly float = new Float64Array(1);
  private readonly floatInts = new Int32Array(this.float.buffer);

  reset(): this {
    for (let i = 0; i < 4; i++) this.lanes[i] = i + 1;
    return this;
  }

  /** For a small integer. */
  add(number: number): void {
    const mixed = Math.imul(this.lanes[0] ^ number, Mix.Prime);
    this.lanes[0] = mixed ^ (mixed >>> 15);
  }

  /** `floatInts` is the size in integers of the floats that these are, or 0. */
  addInts(ints: Int32Array, start: number, end: number, floatInts: number): void {
    const { lanes } = this;
    let at = end - ((end - start) & 3);
    if (floatInts === 1) at = addSingles(lanes, ints, start, at);
    else if (floatInts === 0 || !hasNaNDouble(ints, start, at)) addPlain(lanes, ints, start, at);
    else at = start;
    for (; at < end; at++) {
      const lane = (at - start) & 3;
      const isAnyNaN = floatInts > 0 && isNaNAt(ints, at - (lane & (floatInts - 1)), floatInts);
      const hash = lanes[lane];
      lanes[lane] = Math.imul(((hash << 13) | (hash >>> 19)) ^ (isAnyNaN ? Canonical.NaN : ints[at]), Mix.Prime);
    }
  }

  addBytes(bytes: Uint8Array, start: number, end: number): void {
    for (let at = start; at < end; at++) this.add(bytes[at]);
  }

  addText(text: string): void {
    this.add(text.length);
    for (let i = 0; i < text.length; i++) this.add(text.charCodeAt(i));
  }

  /** For what `capture` returned. */
  addData(data: unknown): void {
    if (typeof data === 'number') {
      this.float[0] = data;
      this.add(-1);
      this.addInts(this.floatInts, 0, 2, 2);
    } else if (data instanceof Copy) {
      this.addCopy(data);
    } else {
      this.add(-(typeof data).length);
      this.addText(data === true ? 'y' : data === false ? 'n' : typeof data === 'symbol' ? '' : String(data));
    }
  }

  private addCopy({ form, array, ints, keys, values }: Copy): void {
    this.add(form);
    this.add(array === null ? values.length : array.length);
    const floatInts = form < Form.Typed + 2 ? form - Form.Typed + 1 : 0;
    if (ints !== null) this.addInts(ints, 0, ints.length, floatInts);
    for (let i = 0; i < keys.length; i++) this.addText(keys[i]);
    for (let i = 0; i < values.length; i++) this.addData(values[i]);
  }

  /** It has 30 bits, so that no engine boxes it. */
  digest(): number {
    let hash = 0;
    for (let i = 0; i < 4; i++) {
      hash = Math.imul(hash ^ this.lanes[i], Mix.Final);
      hash = Math.imul(hash ^ (hash >>> 15), Mix.Prime);
      hash ^= hash >>> 13;
    }
    return hash >>> 2;
  }
}

// The fast paths of `addInts`, four integers at a time. One loop for both is slower, for want of registers.

function addPlain(lanes: Int32Array, ints: Int32Array, start: number, end: number): void {
  let a = lanes[0];
  let b = lanes[1];
  let c = lanes[2];
  let d = lanes[3];
  for (let at = start | 0, last = end | 0; at < last; at = (at + 4) | 0) {
    a = Math.imul(((a << 13) | (a >>> 19)) ^ ints[at], Mix.Prime);
    b = Math.imul(((b << 13) | (b >>> 19)) ^ ints[(at + 1) | 0], Mix.Prime);
    c = Math.imul(((c << 13) | (c >>> 19)) ^ ints[(at + 2) | 0], Mix.Prime);
    d = Math.imul(((d << 13) | (d >>> 19)) ^ ints[(at + 3) | 0], Mix.Prime);
  }
  lanes[0] = a;
  lanes[1] = b;
  lanes[2] = c;
  lanes[3] = d;
}

/** Returns how far it has got: to the end, or nowhere if one of the f32 is a NaN. */
function addSingles(lanes: Int32Array, ints: Int32Array, start: number, end: number): number {
  let a = lanes[0];
  let b = lanes[1];
  let c = lanes[2];
  let d = lanes[3];
  for (let at = start | 0, last = end | 0; at < last; at = (at + 4) | 0) {
    const p = ints[at];
    if ((p & Single.Magnitude) > Single.Infinite) return start;
    a = Math.imul(((a << 13) | (a >>> 19)) ^ p, Mix.Prime);
    const q = ints[(at + 1) | 0];
    if ((q & Single.Magnitude) > Single.Infinite) return start;
    b = Math.imul(((b << 13) | (b >>> 19)) ^ q, Mix.Prime);
    const r = ints[(at + 2) | 0];
    if ((r & Single.Magnitude) > Single.Infinite) return start;
    c = Math.imul(((c << 13) | (c >>> 19)) ^ r, Mix.Prime);
    const s = ints[(at + 3) | 0];
    if ((s & Single.Magnitude) > Single.Infinite) return start;
    d = Math.imul(((d << 13) | (d >>> 19)) ^ s, Mix.Prime);
  }
  lanes[0] = a;
  lanes[1] = b;
  lanes[2] = c;
  lanes[3] = d;
  return end;
}

function hasNaNDouble(ints: Int32Array, start: number, end: number): boolean {
  for (let at = start; at < end; at += 2) if (isNaNAt(ints, at, 2)) return true;
  return false;
}
