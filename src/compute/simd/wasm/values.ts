import { loadSplat } from '../../common/wasm/access.js';
import { type Code, get, int, lane, offset, type Routine, Simd, set, simd } from '../../common/wasm/encoder.js';
import { Local, routineOf } from '../../common/wasm/locals.js';
import { isUniform, type Node } from '../graph.js';
import { INSTRUCTIONS, type Instruction } from '../instructions.js';
import type { Pass, Write } from '../program.js';
import type { Uniforms } from '../uniforms.js';

export function nanLanes(vector: Code): Code {
  return [vector, vector, simd(Simd.FloatNotEqual)];
}

/** Gives each node of a pass a vector, and emits the arithmetic. */
export class Values {
  /** Which vector of rows the code in hand is for. Each has its own locals. */
  way = 0;
  private readonly locals: Map<Node | Write, number>[] = [];
  private count = 0;

  constructor(
    private readonly pass: Pass,
    private readonly uniforms: Uniforms,
  ) {}

  /** A routine that works out the nodes that all rows share, and then runs `body`. */
  routine(body: Code): Routine {
    const shared = this.pass.nodes.filter(isUniform).map((node) => this.define(node, this.shared(node)));
    return routineOf([shared, body], this.count);
  }

  /** Literals come from memory too: V8 rebuilds a constant vector at each use, and keeps a loaded one in a register. */
  private shared(node: Node): Code {
    const { cells, cellOf } = this.uniforms;
    const cell = cellOf.get(node);
    if (cell !== undefined) return [int(0), simd(Simd.LoadSplat), offset(cells.byteOffset + 4 * cell)];
    return node.column ? loadSplat(node.column, this.scalar(node.inputs[0])) : this.compute(node);
  }

  /** A node that all lanes share, as an i32. */
  private scalar(node: Node): Code {
    return node.op === 'literal' ? int(node.value) : lane(this.read(node), 0);
  }

  compute(node: Node, inputs: Code[] = node.inputs.map((input) => this.read(input))): Code {
    const how = INSTRUCTIONS[node.op as Instruction].simd;
    const last = node.inputs[node.inputs.length - 1];
    return typeof how === 'number' ? [inputs, simd(how)] : how(inputs, isUniform(last) ? this.scalar(last) : null);
  }

  /** The value of a write, with `NAN_BITS` for each NaN that it made. */
  result({ node, makesNaN }: Write): Code {
    const value = this.read(node);
    return makesNaN ? [value, nanLanes(value), simd(Simd.Or)] : value;
  }

  define(owner: Node | Write, value: Code): Code {
    return set(this.localOf(owner), value);
  }

  read(owner: Node | Write): Code {
    return get(this.localOf(owner));
  }

  private localOf(owner: Node | Write): number {
    const way = 'op' in owner && isUniform(owner) ? 0 : this.way;
    this.locals[way] ??= new Map();
    const locals = this.locals[way];
    if (!locals.has(owner)) locals.set(owner, Local.Free + this.count++);
    return locals.get(owner) as number;
  }
}
