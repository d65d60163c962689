import type { Node } from '../graph.js';
import type { Program } from '../program.js';
import { type Code, doWhile, encodeModule, get, int, Op, offset, Simd, set, simd, when } from './encoder.js';
import { compute } from './instructions.js';

/** Where the function finds each array of its `Workspace`, in bytes. */
export interface Addresses {
  readonly laneMasks: number;
  readonly summary: number;
  readonly words: number;
  readonly flags: number;
  readonly uniforms: number;
}

const enum Local {
  /** The argument: how many words of the summary to visit. */
  Groups,
  Group,
  /** The bits of this summary word that are still to visit. */
  Pending,
  Word,
  /** The matching slots of this word. */
  Bits,
  /** The offset in every column of the rows in hand, in bytes. */
  At,
  /** The slots of this word that are still to visit, or the first slot in hand. */
  Cursor,
  /** The flagged slots of this word. */
  Hits,
  /** The result: how many bytes of `flags` are filled. */
  FlagBytes,
  /** The first vector. One for each node follows it. */
  Mask,
}

/** A word with fewer matches than this is quicker a row at a time than as eight masked vectors. */
const SPARSE_BELOW = 5;
/** Larger programs gain nothing from unrolling, and take longer to compile. */
const UNROLL_UP_TO = 40;

const add = (local: Local, amount: number): Code => set(local, [get(local), int(amount), Op.Add]);
const shifted = (local: Local, by: number): Code => [get(local), int(by), Op.ShiftLeft];
const dropLowestBit = (local: Local): Code => set(local, [get(local), get(local), int(1), Op.Sub, Op.And]);

/** Writes one program as a function that walks a selection, with the address of every column built in. */
class Emitter {
  private readonly locals: Map<Node, number>;
  private readonly varying: Node[];

  constructor(
    private readonly program: Program,
    private readonly addresses: Addresses,
  ) {
    this.locals = new Map(program.nodes.map((node, i) => [node, Local.Mask + 1 + i]));
    this.varying = program.nodes.filter(({ uniform }) => !uniform);
  }

  /** Literals come from memory too: V8 rebuilds a constant vector at each use, and keeps a loaded one in a register. */
  body(uniforms: readonly Node[]): Code {
    const { summary } = this.addresses;
    const splat = (i: number): Code => [int(0), simd(Simd.LoadSplat), offset(this.addresses.uniforms + 4 * i)];
    const nextWord = [
      set(Local.Word, [shifted(Local.Group, 5), get(Local.Pending), Op.TrailingZeros, Op.Or]),
      dropLowestBit(Local.Pending),
    ];
    const group = [
      set(Local.Pending, [shifted(Local.Group, 2), Op.Load, offset(summary)]),
      when(get(Local.Pending), doWhile([nextWord, this.word()], get(Local.Pending))),
      add(Local.Group, 1),
    ];
    return [
      uniforms.map((node, i) => this.define(node, splat(i))),
      this.program.nodes.filter(({ uniform, inputs }) => uniform && inputs.length > 0).map((node) => this.derive(node)),
      doWhile(group, [get(Local.Group), get(Local.Groups), Op.LessUnsigned]),
      get(Local.FlagBytes),
    ];
  }

  private word(): Code {
    const isFull = [get(Local.Bits), int(-1), Op.Equal];
    const isSparse = [get(Local.Bits), Op.CountBits, int(SPARSE_BELOW), Op.LessUnsigned];
    return [
      set(Local.Bits, [shifted(Local.Word, 2), Op.Load, offset(this.addresses.words)]),
      when(isFull, this.vectors(false), when(isSparse, this.singleRows(), this.vectors(true))),
      this.program.flag ? this.reportHits() : [],
    ];
  }

  /** All 32 rows of the word, four at a time. */
  private vectors(masked: boolean): Code {
    const start = set(Local.At, shifted(Local.Word, 7));
    if (this.varying.length <= UNROLL_UP_TO) {
      return [start, [0, 4, 8, 12, 16, 20, 24, 28].map((row) => this.vector(masked, 4 * row, int(row)))];
    }
    const step = [this.vector(masked, 0, get(Local.Cursor)), add(Local.At, 16), add(Local.Cursor, 4)];
    return [start, set(Local.Cursor, int(0)), doWhile(step, [get(Local.Cursor), int(32), Op.LessUnsigned])];
  }

  /** The four rows from `row` of the word, which lie `bytes` after `At`. Masked rows get their old bits back. */
  private vector(masked: boolean, bytes: number, row: Code): Code {
    const { writes, flag } = this.program;
    const load = (column: number): Code => [get(Local.At), simd(Simd.Load), this.place(column, bytes)];
    const old = (column: number): Code => {
      const loaded = this.varying.find(({ op, value }) => op === 'column' && value === column);
      return loaded ? this.read(loaded) : load(column);
    };
    const nibble = [get(Local.Bits), row, Op.ShiftRightUnsigned, int(15), Op.And];
    const laneMask = [nibble, int(4), Op.ShiftLeft, simd(Simd.Load), offset(this.addresses.laneMasks)];
    return [
      masked ? set(Local.Mask, laneMask) : [],
      this.evaluate(load),
      writes.map(({ column, node }) => [
        get(Local.At),
        this.read(node),
        masked ? [old(column), get(Local.Mask), simd(Simd.Select)] : [],
        simd(Simd.Store),
        this.place(column, bytes),
      ]),
      flag ? this.addHits([this.read(flag), simd(Simd.SignBits)], row) : [],
    ];
  }

  /** The matching rows of the word, one at a time, each in the first lane. */
  private singleRows(): Code {
    const { writes, flag } = this.program;
    const row = [get(Local.Cursor), Op.TrailingZeros];
    const step = [
      set(Local.At, [shifted(Local.Word, 5), row, Op.Or, int(2), Op.ShiftLeft]),
      this.evaluate((column) => [get(Local.At), simd(Simd.LoadLane), this.place(column, 0)]),
      writes.map(({ column, node }) => [
        get(Local.At),
        this.read(node),
        simd(Simd.StoreLane),
        this.place(column, 0),
        0,
      ]),
      flag ? this.addHits([this.read(flag), simd(Simd.SignBits), int(1), Op.And], row) : [],
      dropLowestBit(Local.Cursor),
    ];
    return [set(Local.Cursor, get(Local.Bits)), doWhile(step, get(Local.Cursor))];
  }

  private addHits(hits: Code, row: Code): Code {
    return set(Local.Hits, [get(Local.Hits), hits, row, Op.ShiftLeft, Op.Or]);
  }

  private reportHits(): Code {
    const store = (local: Local, bytes: number): Code => [
      [get(Local.FlagBytes), get(local)],
      [Op.Store, offset(this.addresses.flags + bytes)],
    ];
    return [
      set(Local.Hits, [get(Local.Hits), get(Local.Bits), Op.And]),
      when(get(Local.Hits), [store(Local.Word, 0), store(Local.Hits, 4), add(Local.FlagBytes, 8)]),
      set(Local.Hits, int(0)),
    ];
  }

  private evaluate(load: (column: number) => Code): Code {
    return this.varying.map((node) => (node.op === 'column' ? this.define(node, load(node.value)) : this.derive(node)));
  }

  private derive(node: Node): Code {
    const inputs = node.inputs.map((input) => this.read(input));
    return this.define(node, compute(node, inputs));
  }

  private define(node: Node, value: Code): Code {
    return set(this.locals.get(node) as number, value);
  }

  private read(node: Node): Code {
    return get(this.locals.get(node) as number);
  }

  private place(column: number, bytes: number): Code {
    return offset(this.program.columns[column].byteOffset + bytes);
  }
}

export function emitModule(
  program: Program,
  uniforms: readonly Node[],
  addresses: Addresses,
  maximumPages: number,
): Uint8Array<ArrayBuffer> {
  const body = new Emitter(program, addresses).body(uniforms);
  return encodeModule(body, Local.Mask, 1 + program.nodes.length, maximumPages);
}
