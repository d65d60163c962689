import type { Column } from '../../common/column.js';
import { isPacked, startOf } from '../../common/wasm/access.js';
import {
  atomicOr,
  block,
  type Code,
  doWhile,
  get,
  int,
  leave,
  Op,
  offset,
  Simd,
  set,
  simd,
  when,
} from '../../common/wasm/encoder.js';
import { dropLowestBit, Local, shifted, update } from '../../common/wasm/locals.js';
import { isUniform, type Node } from '../graph.js';
import type { Pass, Write } from '../program.js';
import type { SlotBits, Workspace } from '../workspace.js';
import { nanLanes, type Values } from './values.js';

/** A word with fewer matches than this is quicker a row at a time than as eight masked vectors. */
const SPARSE_BELOW = 5;
/** With more nodes than this, the unrolled code would be slow to compile, and the arithmetic outweighs any gathering. */
const MOST_NODES = 64;

const keepMatching: Code = [get(Local.Mask), simd(Simd.And)];

/**
 * For `field = field ± amount`: the code that makes the amount harmless in lanes that do not match, which takes one
 * instruction where blending the result takes three. Adding 0 would change -0, so those lanes add -0, whose bits are
 * the lowest i32.
 */
const NEUTRALIZERS: Partial<Record<Node['op'], Code>> = {
  'f32.add': [get(Local.Limit), simd(Simd.IntMin)],
  'f32.sub': keepMatching,
  'int.add': keepMatching,
  'int.sub': keepMatching,
};

const isVector = (column: Column, index: Node): boolean => index.op === 'slot' && isPacked(column);
const reads = (node: Node, column: Column): boolean => node.column?.array === column.array;

function addHits(hits: Code, row: Code): Code {
  return update(Local.Hits, Op.Or, [hits, row, Op.ShiftLeft]);
}

/** Whether a pass is light, and touches only whole vectors of its own rows. */
export function fitsWords({ nodes, writes }: Pass): boolean {
  const varying = nodes.filter((node) => !isUniform(node));
  return (
    varying.length + writes.length <= MOST_NODES &&
    varying.every(({ column, inputs }) => column === null || isVector(column, inputs[0])) &&
    writes.every(({ column, index }) => isVector(column, index))
  );
}

/** Emits a pass that walks a bitset and needs no list: full words unmasked, and partial ones masked or row by row. */
export class Words {
  private readonly varying: Node[];
  /** The writes that add to what their column held. */
  private readonly increments: Write[];

  constructor(
    private readonly pass: Pass,
    private readonly values: Values,
    private readonly workspace: Workspace,
  ) {
    this.varying = pass.nodes.filter((node) => !isUniform(node));
    this.increments = pass.writes.filter(
      ({ column, node }) => node.op in NEUTRALIZERS && reads(node.inputs[0], column),
    );
  }

  emit({ summary, words }: SlotBits): Code {
    const isFull = [get(Local.Bits), int(-1), Op.Equal];
    const isSparse = [get(Local.Bits), Op.CountBits, int(SPARSE_BELOW), Op.LessUnsigned];
    const word = [
      set(Local.Word, [shifted(Local.From, 5), get(Local.Pending), Op.TrailingZeros, Op.Or]),
      dropLowestBit(Local.Pending),
      set(Local.Bits, [shifted(Local.Word, 2), Op.Load, offset(words.byteOffset)]),
      set(Local.Singles, int(0)),
      when(isFull, this.vectors(false), when(isSparse, set(Local.Singles, get(Local.Bits)), this.vectors(true))),
      when(get(Local.Singles), doWhile(this.single(), get(Local.Singles))),
      this.pass.flag ? this.reportHits() : [],
    ];
    const group = [
      set(Local.Pending, [shifted(Local.From, 2), Op.Load, offset(summary.byteOffset)]),
      when(get(Local.Pending), doWhile(word, get(Local.Pending))),
      update(Local.From, Op.Add, int(1)),
    ];
    return doWhile(group, [get(Local.From), get(Local.To), Op.LessUnsigned]);
  }

  /** All 32 rows of the word, four at a time. */
  private vectors(masked: boolean): Code {
    const rows = [0, 4, 8, 12, 16, 20, 24, 28].map((row) => (masked ? this.masked(row) : this.full(row)));
    return block([set(Local.At, shifted(Local.Word, 7)), rows]);
  }

  /** The lowest row of `Local.Singles`, in the first lane. */
  private single(): Code {
    const { values } = this;
    const { writes, flag } = this.pass;
    return [
      set(Local.Row, [get(Local.Singles), Op.TrailingZeros]),
      set(Local.At, [shifted(Local.Word, 7), shifted(Local.Row, 2), Op.Or]),
      this.evaluate(Simd.LoadFirstLane, 0),
      writes.map((write) => [get(Local.At), values.result(write), simd(Simd.StoreLane), startOf(write.column), 0]),
      flag ? addHits([values.read(flag), simd(Simd.SignBits), int(1), Op.And], get(Local.Row)) : [],
      dropLowestBit(Local.Singles),
    ];
  }

  /** The four rows that start at `row` of the word, all of which match. */
  private full(row: number): Code {
    return [this.evaluate(Simd.Load, row), this.finish(row, (write) => this.values.result(write))];
  }

  /**
   * As `full`, but rows that do not match are stored as they were. Giving a NaN its bits in only some lanes is dear, so
   * at the first NaN it stores nothing, and leaves the rest of the word to `single`.
   */
  private masked(row: number): Code {
    const { values, increments, workspace } = this;
    const { writes } = this.pass;
    const floatAdds = increments.filter(({ node }) => node.op === 'f32.add').length;
    const lookUp = (table: Int32Array): Code => {
      const nibble = [get(Local.Bits), int(row), Op.ShiftRightUnsigned, int(15), Op.And];
      return [nibble, int(4), Op.ShiftLeft, simd(Simd.Load), offset(table.byteOffset)];
    };
    // Out of the `if` that holds it, and the block.
    const bail = [set(Local.Singles, [get(Local.Bits), int(-1 << row), Op.And]), leave(2)];
    return [
      floatAdds > 0 ? set(Local.Limit, lookUp(workspace.laneLimits)) : [],
      writes.length > floatAdds ? set(Local.Mask, lookUp(workspace.laneMasks)) : [],
      this.evaluate(Simd.Load, row, new Set(increments.map(({ node }) => node))),
      writes.map((write) =>
        values.define(write, increments.includes(write) ? values.read(write.node) : this.blend(write, row)),
      ),
      this.ifAnyNaN(bail),
      this.finish(row, (write) => values.read(write)),
    ];
  }

  private blend({ column, node }: Write, row: number): Code {
    const loaded = this.varying.find((each) => reads(each, column));
    const old = loaded ? this.values.read(loaded) : [get(Local.At), simd(Simd.Load), startOf(column, 4 * row)];
    return [this.values.read(node), old, get(Local.Mask), simd(Simd.Select)];
  }

  /** One test of their sum finds a NaN in any of the values to be stored. */
  private ifAnyNaN(then: Code): Code {
    const [first, ...others] = this.pass.writes.filter(({ makesNaN }) => makesNaN).map((its) => this.values.read(its));
    if (first === undefined) return [];
    return [
      set(Local.Temporary, [first, others.map((other) => [other, simd(Simd.FloatAdd)])]),
      when([nanLanes(get(Local.Temporary)), simd(Simd.SignBits)], then),
    ];
  }

  private evaluate(load: Simd, row: number, neutralized?: Set<Node>): Code {
    const { values } = this;
    return this.varying.map((node) => {
      if (node.column) return values.define(node, [get(Local.At), simd(load), startOf(node.column, 4 * row)]);
      const inputs = node.inputs.map((input) => values.read(input));
      if (neutralized?.has(node)) inputs[1] = [inputs[1], NEUTRALIZERS[node.op] as Code];
      return values.define(node, values.compute(node, inputs));
    });
  }

  private finish(row: number, storedBy: (write: Write) => Code): Code {
    const { flag, writes } = this.pass;
    return [
      flag ? addHits([this.values.read(flag), simd(Simd.SignBits)], int(row)) : [],
      writes.map((write) => [get(Local.At), storedBy(write), simd(Simd.Store), startOf(write.column, 4 * row)]),
    ];
  }

  private reportHits(): Code {
    const { words, summary } = this.workspace.flags;
    const report = [
      [shifted(Local.Word, 2), get(Local.Hits), Op.Store, offset(words.byteOffset)],
      atomicOr(shifted(Local.From, 2), summary.byteOffset, [int(1), get(Local.Word), Op.ShiftLeft]),
    ];
    return [update(Local.Hits, Op.And, get(Local.Bits)), when(get(Local.Hits), report), set(Local.Hits, int(0))];
  }
}
