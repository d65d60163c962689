import { Copy } from '../../core/plain/copy.js';
import { Form } from '../../core/plain/objects.js';
import { isNaNAt } from './blocks.js';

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
  /** Two lanes, so that the multiplications of a long run overlap, and a sum. In an array, where no engine boxes them. */
  private readonly lanes = new Int32Array(3);
  private readonly float = new Float64Array(1);
  private readonly floatInts = new Int32Array(this.float.buffer);

  reset(): this {
    for (let i = 0; i < 3; i++) this.lanes[i] = i + 1;
    return this;
  }

  /** For a small integer. */
  add(number: number): void {
    const mixed = Math.imul(this.lanes[0] ^ number, Mix.Prime);
    this.lanes[0] = mixed ^ (mixed >>> 15);
  }

  /** `floatInts` is the size in integers of the floats that these are, or 0. */
  addInts(ints: Int32Array, start: number, end: number, floatInts: number = 0): void {
    const { lanes } = this;
    let at = end - ((end - start) & 3);
    if (floatInts === 1) at = addSingles(lanes, ints, start, at);
    else if (floatInts === 0 || !hasNaNDouble(ints, start, at)) addPlain(lanes, ints, start, at);
    else at = start;
    for (; at < end; at++) {
      const isAnyNaN = floatInts > 0 && isNaNAt(ints, at - ((at - start) & (floatInts - 1)), floatInts);
      const hash = lanes[(at - start) & 1];
      lanes[(at - start) & 1] = Math.imul(
        ((hash << 13) | (hash >>> 19)) ^ (isAnyNaN ? Canonical.NaN : ints[at]),
        Mix.Prime,
      );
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
    } else if (typeof data === 'string') {
      this.add(-2);
      this.addText(data);
    } else if (data instanceof Copy) {
      this.addCopy(data);
    } else {
      this.addText(typeof data);
      if (typeof data !== 'symbol') this.addText(String(data));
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
    for (let i = 0; i < 3; i++) {
      hash = Math.imul(hash ^ this.lanes[i], Mix.Final);
      hash = Math.imul(hash ^ (hash >>> 15), Mix.Prime);
      hash ^= hash >>> 13;
    }
    return hash >>> 2;
  }
}

// The fast paths of `addInts`, two integers to a multiplication. A rotation before each keeps changes of sign from
// cancelling out, and the sum catches two changes that cancel in a lane. The mixing is written out twice, since an
// integer passed to a call that is not inlined may be boxed.

function addPlain(lanes: Int32Array, ints: Int32Array, start: number, end: number): void {
  let a = lanes[0];
  let b = lanes[1];
  let sum = lanes[2];
  for (let at = start | 0, last = end | 0; at < last; at = (at + 4) | 0) {
    const s = ints[(at + 3) | 0];
    const r = ints[(at + 2) | 0];
    const q = ints[(at + 1) | 0];
    const p = ints[at];
    a = ((a << 13) | (a >>> 19)) ^ p;
    b = ((b << 13) | (b >>> 19)) ^ q;
    a = Math.imul((((a << 13) | (a >>> 19)) + r) | 0, Mix.Prime);
    b = Math.imul((((b << 13) | (b >>> 19)) + s) | 0, Mix.Prime);
    sum = (sum + r + s) | 0;
  }
  lanes[0] = a;
  lanes[1] = b;
  lanes[2] = sum;
}

/** Returns how far it has got: to the end, or nowhere if one of the f32 is a NaN. */
function addSingles(lanes: Int32Array, ints: Int32Array, start: number, end: number): number {
  let a = lanes[0];
  let b = lanes[1];
  let sum = lanes[2];
  for (let at = start | 0, last = end | 0; at < last; at = (at + 4) | 0) {
    const s = ints[(at + 3) | 0];
    const r = ints[(at + 2) | 0];
    const q = ints[(at + 1) | 0];
    const p = ints[at];
    if ((p & Single.Magnitude) > Single.Infinite || (q & Single.Magnitude) > Single.Infinite) return start;
    if ((r & Single.Magnitude) > Single.Infinite || (s & Single.Magnitude) > Single.Infinite) return start;
    a = ((a << 13) | (a >>> 19)) ^ p;
    b = ((b << 13) | (b >>> 19)) ^ q;
    a = Math.imul((((a << 13) | (a >>> 19)) + r) | 0, Mix.Prime);
    b = Math.imul((((b << 13) | (b >>> 19)) + s) | 0, Mix.Prime);
    sum = (sum + r + s) | 0;
  }
  lanes[0] = a;
  lanes[1] = b;
  lanes[2] = sum;
  return end;
}

function hasNaNDouble(ints: Int32Array, start: number, end: number): boolean {
  for (let at = start; at < end; at += 2) if (isNaNAt(ints, at, 2)) return true;
  return false;
}
