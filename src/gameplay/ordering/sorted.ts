import type { Component } from '../../core/api/component.js';
import type { Schema } from '../../core/api/fields.js';
import type { Ordered, Query } from '../../core/api/query.js';
import { allocate, requireOptions, throwBadArgument } from '../../core/errors.js';
import { liveQueryOf } from '../../core/query/query.js';
import { Kind } from '../../core/schema/fields.js';
import type { ShapeField } from '../../core/schema/shape.js';
import { definitionOf } from '../../core/schema/value.js';
import type { NumberArray, ScalarColumn } from '../../core/storage/scalar-column.js';
import type { Store } from '../../core/storage/store.js';
import { fieldOf, scalarOf } from './fields.js';
import { Orders, type Ranking } from './ordered.js';

const enum Bits {
  Sign = 1 << 31,
  /** Those of Infinity, in an f32 and in the upper word of an f64. Any greater magnitude is a NaN. */
  Infinity32 = 0x7f800000,
  Infinity64 = 0x7ff00000,
}

/** Turns the numbers of a column into words that sort alike. A float is read as its bits, which are little-endian. */
class FieldRanking implements Ranking {
  readonly words: number;
  private readonly kind: Kind;
  private readonly scalar: ScalarColumn;
  private readonly bits: Int32Array;
  private readonly cell: Float64Array = allocate(Float64Array, 1);

  /** `flip` is all ones for a descending order, and otherwise 0. */
  constructor(
    store: Store,
    field: ShapeField,
    private readonly flip: number,
  ) {
    const { buffer, byteOffset, byteLength } = store.columns.byName[field.name] as NumberArray;
    this.kind = field.type.kind;
    this.words = this.kind === Kind.F64 ? 2 : 1;
    this.scalar = scalarOf(store, field);
    this.bits = new Int32Array(buffer, byteOffset, byteLength >> 2);
  }

  /** A plain write to the column leaves no trace. */
  isCurrent(): boolean {
    return false;
  }

  write(word: number, slots: Int32Array, count: number, keys: Int32Array): void {
    if (this.kind === Kind.F32) this.writeSingles(slots, count, keys);
    else if (this.kind === Kind.F64) this.writeDoubles(word, slots, count, keys);
    else this.writeIntegers(slots, count, keys);
  }

  private writeSingles(slots: Int32Array, count: number, keys: Int32Array): void {
    const { bits, flip } = this;
    for (let k = 0; k < count; k++) {
      const magnitude = bits[slots[k]] & ~Bits.Sign;
      const negative = bits[slots[k]] >> 31;
      keys[k] = magnitude > Bits.Infinity32 ? -1 : ((magnitude ^ negative) - negative) ^ Bits.Sign ^ flip;
    }
  }

  private writeDoubles(word: number, slots: Int32Array, count: number, keys: Int32Array): void {
    const { bits, flip } = this;
    for (let k = 0; k < count; k++) {
      const low = bits[2 * slots[k]];
      const high = bits[2 * slots[k] + 1];
      const magnitude = high & ~Bits.Sign;
      // -0 ties with 0.
      const negative = (magnitude | low) === 0 ? 0 : high >> 31;
      if (magnitude > Bits.Infinity64 || (magnitude === Bits.Infinity64 && low !== 0)) keys[k] = -1;
      else keys[k] = (word === 0 ? low : magnitude ^ Bits.Sign) ^ negative ^ flip;
    }
  }

  private writeIntegers(slots: Int32Array, count: number, keys: Int32Array): void {
    const { scalar, cell } = this;
    const flip = this.kind === Kind.U32 ? this.flip : this.flip ^ Bits.Sign;
    for (let k = 0; k < count; k++) {
      scalar.read(slots[k], cell, 0);
      keys[k] = cell[0] ^ flip;
    }
  }
}

const OPTIONS = ['descending'];
const ascending = /* @__PURE__ */ new Orders();
const descending = /* @__PURE__ */ new Orders();

/**
 * The query's matches by a number field, as it is at each read, plain column writes included. Ties go by slot, and
 * NaN goes last. The query must have the component as a term.
 */
export function sorted<S extends Schema>(
  query: Query,
  component: Component<S>,
  field: keyof S,
  options?: { descending?: boolean },
): Ordered {
  const live = liveQueryOf(query);
  const definition = definitionOf(component);
  const chosen = fieldOf(definition, field);
  if (options !== undefined) requireOptions(options, OPTIONS);
  const orders = options?.descending ? descending : ascending;
  const known = orders.find(live, chosen);
  if (known !== undefined) return known;
  if (chosen.type.kind >= Kind.Bool || chosen.type.length > 0) {
    throwBadArgument('The field to sort by', 'one number, such as an f32', field);
  }
  const store = live.storage.findStore(definition);
  if (store === null || !live.matcher.all.includes(store)) {
    throwBadArgument('The component to sort by', 'a term of the query, so that every match has it', component);
  }
  return orders.add(live, chosen, new FieldRanking(store, chosen, orders === descending ? -1 : 0));
}
