import type { Node } from '../graph.js';
import type { Program, Write } from '../program.js';
import { type Code, get, int, Op, offset, Simd, set, simd, when } from './encoder.js';
import { compute } from './instructions.js';
import { Local, update } from './locals.js';
import type { Addresses } from './workspace.js';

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

function reads(node: Node, column: number): boolean {
  return node.op === 'column' && node.value === column;
}

function isIncrement({ column, node }: Write): boolean {
  return node.op in NEUTRALIZERS && reads(node.inputs[0], column);
}

function nanLanes(vector: Code): Code {
  return [vector, vector, simd(Simd.FloatNotEqual)];
}

function addHits(hits: Code, row: Code): Code {
  return update(Local.Hits, Op.Or, [hits, row, Op.ShiftLeft]);
}

/** Emits a program's arithmetic for the rows near `Local.At`, with the address of every column built in. */
export class Rows {
  /** The nodes that differ from row to row. */
  readonly varying: Node[];
  /** A vector for each node, and for the value that each write is about to store. */
  readonly locals: Map<Node | Write, number>;

  constructor(
    private readonly program: Program,
    private readonly addresses: Addresses,
  ) {
    this.varying = program.nodes.filter(({ uniform }) => !uniform);
    this.locals = new Map([...program.nodes, ...program.writes].map((owner, i) => [owner, Local.Free + i]));
  }

  /** Literals come from memory too: V8 rebuilds a constant vector at each use, and keeps a loaded one in a register. */
  uniforms(given: readonly Node[]): Code {
    const splat = (cell: number): Code => [int(0), simd(Simd.LoadSplat), offset(this.addresses.uniforms + 4 * cell)];
    const derived = this.program.nodes.filter(({ uniform, inputs }) => uniform && inputs.length > 0);
    return [given.map((node, cell) => this.define(node, splat(cell))), derived.map((node) => this.derive(node))];
  }

  /** The row `Local.Row`, in the first lane. */
  single(): Code {
    const { writes, flag } = this.program;
    return [
      this.evaluate(Simd.LoadLane, 0),
      writes.map((write) => [get(Local.At), this.result(write), simd(Simd.StoreLane), this.place(write.column, 0), 0]),
      flag ? addHits([this.read(flag), simd(Simd.SignBits), int(1), Op.And], get(Local.Row)) : [],
    ];
  }

  /** The four rows that start at `row` of the word and `bytes` after `Local.At`, all of which match. */
  full(row: Code, bytes: number): Code {
    return [
      this.evaluate(Simd.Load, bytes),
      this.flags(row),
      this.program.writes.map((write) => this.store(write, this.result(write), bytes)),
    ];
  }

  /**
   * As `full`, but rows that do not match are stored as they were. Giving a NaN its bits in only some lanes is dear, so
   * at the first NaN it stores nothing and runs `bail`.
   */
  masked(row: Code, bytes: number, bail: Code): Code {
    const { writes } = this.program;
    const increments = new Set(writes.filter(isIncrement).map(({ node }) => node));
    const blended = writes.filter((write) => !isIncrement(write));
    const floatAdds = [...increments].filter(({ op }) => op === 'f32.add').length;
    return [
      floatAdds > 0 ? set(Local.Limit, this.lookUp(this.addresses.laneLimits, row)) : [],
      blended.length + increments.size > floatAdds ? set(Local.Mask, this.lookUp(this.addresses.laneMasks, row)) : [],
      this.evaluate(Simd.Load, bytes, increments),
      writes.map((write) =>
        this.define(write, blended.includes(write) ? this.blend(write, bytes) : this.read(write.node)),
      ),
      this.ifAnyNaN(bail),
      this.flags(row),
      writes.map((write) => this.store(write, this.read(write), bytes)),
    ];
  }

  /** The entry of a table that the word's four bits from `row` choose. */
  private lookUp(table: number, row: Code): Code {
    const nibble = [get(Local.Bits), row, Op.ShiftRightUnsigned, int(15), Op.And];
    return [nibble, int(4), Op.ShiftLeft, simd(Simd.Load), offset(table)];
  }

  private blend({ column, node }: Write, bytes: number): Code {
    const loaded = this.varying.find((each) => reads(each, column));
    const old = loaded ? this.read(loaded) : [get(Local.At), simd(Simd.Load), this.place(column, bytes)];
    return [this.read(node), old, get(Local.Mask), simd(Simd.Select)];
  }

  /** One test of their sum finds a NaN in any of the values to be stored. */
  private ifAnyNaN(then: Code): Code {
    const [first, ...others] = this.program.writes.filter(({ makesNaN }) => makesNaN).map((write) => this.read(write));
    if (first === undefined) return [];
    return [
      set(Local.Sum, [first, others.map((other) => [other, simd(Simd.FloatAdd)])]),
      when([nanLanes(get(Local.Sum)), simd(Simd.SignBits)], then),
    ];
  }

  /** The value of a write, with `NAN_BITS` for each NaN that it made. */
  private result({ node, makesNaN }: Write): Code {
    const value = this.read(node);
    return makesNaN ? [value, nanLanes(value), simd(Simd.Or)] : value;
  }

  private store({ column }: Write, value: Code, bytes: number): Code {
    return [get(Local.At), value, simd(Simd.Store), this.place(column, bytes)];
  }

  private flags(row: Code): Code {
    const { flag } = this.program;
    return flag ? addHits([this.read(flag), simd(Simd.SignBits)], row) : [];
  }

  private evaluate(load: Simd, bytes: number, increments?: Set<Node>): Code {
    return this.varying.map((node) =>
      node.op === 'column'
        ? this.define(node, [get(Local.At), simd(load), this.place(node.value, bytes)])
        : this.derive(node, increments?.has(node)),
    );
  }

  private derive(node: Node, neutralize: boolean = false): Code {
    const inputs = node.inputs.map((input) => this.read(input));
    if (neutralize) inputs[1] = [inputs[1], NEUTRALIZERS[node.op] as Code];
    return this.define(node, compute(node, inputs));
  }

  private place(column: number, bytes: number): Code {
    return offset(this.program.columns[column].byteOffset + bytes);
  }

  private define(owner: Node | Write, value: Code): Code {
    return set(this.locals.get(owner) as number, value);
  }

  private read(owner: Node | Write): Code {
    return get(this.locals.get(owner) as number);
  }
}
