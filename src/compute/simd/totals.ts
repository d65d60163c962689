import { throwBadArgument } from '../../core/errors.js';
import type { MatchList } from '../common/match-list.js';
import { throwNoSuchOperator, throwNotATotal } from './errors.js';
import { type Build, Expression, fieldsIn, type Term, type Typed } from './expression.js';
import type { Graph, Node } from './graph.js';
import type { Fold } from './program.js';
import type { Expr, NumberType, Operand, Total } from './types.js';

type Method = 'sum' | 'min' | 'max' | 'argMin';

const NUMBER_TYPES: readonly string[] = ['f32', 'i32', 'u32'];

/** What a `Total` is at run time. It keeps its operands as they were when it was made. */
export class Summary {
  /** While a kernel is built, where each new one is noted: `count()` has no operand that could lead to the kernel. */
  static made: Summary[] | null = null;
  /** The condition of the `when` that it was made in. */
  within: Node | null = null;
  isUsed = false;
  private readonly operands: unknown[];

  constructor(
    readonly method: Method | 'count',
    value: unknown,
    where: unknown,
  ) {
    const kept = (operand: unknown): unknown =>
      operand instanceof Expression ? new Expression(operand.build, operand.build.termOf(operand, method)) : operand;
    this.operands = [kept(value), kept(where)];
    Summary.made?.push(this);
  }

  /** A count is a sum of ones. */
  resolve(build: Build): { method: Method; type: NumberType; value: Node; where: Node | null } {
    const { method, within } = this;
    const term: Term = build.termOf(this.operands[0], method);
    const type = typeof term === 'function' ? (method === 'count' ? 'i32' : 'f32') : term.type;
    if (!NUMBER_TYPES.includes(type)) throwNoSuchOperator(method, NUMBER_TYPES, type, fieldsIn([term]));
    const where = this.operands[1] === undefined ? null : build.nodeOf(this.operands[1], 'condition', method);
    this.isUsed = true;
    return {
      method: method === 'count' ? 'sum' : method,
      type: type as NumberType,
      value: build.typed(term, type, method),
      where: where && within ? build.graph.op('bits.and', where, within) : (where ?? within),
    };
  }
}

type Where = Expr<'condition'>;

/** The sum of the values where the condition holds. */
export function sum<T extends NumberType = 'f32'>(value: Operand<T>, where?: Where): Total<T> {
  return new Summary('sum', value, where) as never;
}

/** How often the condition holds. */
export function count(where?: Where): Total<'i32'> {
  return new Summary('count', 1, where) as never;
}

/** The least of the values where the condition holds. NaN is passed over. */
export function min<T extends NumberType = 'f32'>(value: Operand<T>, where?: Where): Total<T> {
  return new Summary('min', value, where) as never;
}

/** The greatest of the values where the condition holds. NaN is passed over. */
export function max<T extends NumberType = 'f32'>(value: Operand<T>, where?: Where): Total<T> {
  return new Summary('max', value, where) as never;
}

/** The entity with the least value, of those where the condition holds. Ties go to the lowest slot. */
export function argMin<T extends NumberType = 'f32'>(value: Operand<T>, where?: Where): Total<'entity'> {
  return new Summary('argMin', value, where) as never;
}

/** The totals in an object or an array. */
export function summariesIn(given: unknown, what: string): [name: string, summary: Summary][] {
  const isGroup = typeof given === 'object' && given !== null && !(given instanceof Summary);
  if (given instanceof Expression) throwNotATotal(what);
  if (!isGroup) throwBadArgument(what, 'an object of totals by name, such as { hp: sum(hp) }', given);
  return Object.entries(given).map(([name, summary]) => {
    if (summary instanceof Expression) throwNotATotal(`\`${name}\``);
    if (!(summary instanceof Summary))
      throwBadArgument(`\`${name}\``, 'a total: sum, count, min, max or argMin', summary);
    return [name, summary];
  });
}

function extreme(g: Graph, type: NumberType, isHighest: boolean): Node {
  if (type === 'f32') return g.float(isHighest ? Infinity : -Infinity);
  return g.int(type === 'i32' ? (isHighest ? 0x7fff_ffff : -0x8000_0000) : -isHighest);
}

/**
 * A total over other entities, as what a loop carries. `present` says whether a turn counts, and `other` is its slot.
 * The first fold has the result, which for `argMin` is the complement of a slot, or 0 for none.
 */
export function foldsOf(
  build: Build,
  summary: Summary,
  present: Node,
  other: Node,
): { folds: Fold[]; type: Typed['type'] } {
  const g = build.graph;
  const { method, type, value, where } = summary.resolve(build);
  const counts = where ? g.op('bits.and', present, where) : present;
  const state = g.state(build.visit);
  if (method === 'sum') {
    const next =
      summary.method === 'count'
        ? g.op('int.sub', state, counts)
        : g.op(type === 'f32' ? 'f32.add' : 'int.add', state, g.op('bits.and', value, counts));
    return { folds: [{ state, initial: g.int(0), next }], type };
  }
  const isMax = method === 'max';
  const initial = extreme(g, type, !isMax);
  // A turn that does not count offers NaN, or an integer that cannot win.
  const offer =
    type === 'f32' ? g.op('bits.or', value, g.op('bits.xor', counts, -1)) : g.select(counts, value, initial);
  const keep = type === 'f32' ? (isMax ? 'f32.greater' : 'f32.lesser') : (`${type}.${isMax ? 'max' : 'min'}` as const);
  const best = { state, initial, next: g.op(keep, state, offer) };
  if (method !== 'argMin') return { folds: [best], type };
  const slot = g.state(build.visit);
  // A better offer puts the slot so far out of the running, and one that is as good enters its own.
  const beaten = g.op('bits.andNot', slot, g.op(`${type}.less`, offer, state));
  const isAsGood = g.op(`${type}.lessEqual`, offer, state);
  const enters = type === 'f32' ? isAsGood : g.op('bits.and', isAsGood, counts);
  const next = g.op('u32.max', beaten, g.op('bits.andNot', enters, other));
  return { folds: [{ state: slot, initial: g.int(0), next }, best], type: 'entity' };
}

const VIEWS = { f32: Float32Array, i32: Int32Array, u32: Uint32Array };

/**
 * A total over a kernel's matches. The main pass leaves each row's value in a column, and these are taken in slot order
 * and as doubles, whichever threads wrote them.
 */
export class RowTotal {
  private readonly values: Float32Array | Int32Array | Uint32Array;

  constructor(
    private readonly method: Method,
    type: NumberType,
    { buffer, byteOffset, length }: Int32Array,
    /** Not 0 for the rows that count. Null if all do. */
    private readonly where: Int32Array | null,
    private readonly handles: Int32Array,
  ) {
    this.values = new VIEWS[type](buffer as ArrayBuffer, byteOffset, length);
  }

  take({ slots, count }: Pick<MatchList, 'slots' | 'count'>, results: Float64Array, at: number): void {
    const { values, where, method } = this;
    if (method === 'sum') {
      let total = 0;
      for (let k = 0; k < count; k++) total += values[slots[k]];
      results[at] = total;
      return;
    }
    const sign = method === 'max' ? -1 : 1;
    let least = Infinity;
    let best = -1;
    for (let k = 0; k < count; k++) {
      const slot = slots[k];
      const value = sign * values[slot];
      if ((value < least || (value === least && best < 0)) && (where === null || where[slot] !== 0)) {
        least = value;
        best = slot;
      }
    }
    results[at] = method !== 'argMin' ? sign * least : best < 0 ? 0 : this.handles[best];
  }
}
