import { type Column, isUniform, type Node } from '../graph.js';
import { INSTRUCTIONS, type Instruction } from '../instructions.js';
import type { Pass, Write } from '../program.js';
import type { Uniforms } from '../uniforms.js';
import { type Code, get, int, lane, Op, offset, type Routine, Simd, set, simd } from './encoder.js';
import { Local } from './locals.js';

const SMALL_LOADS = new Map<unknown, Op>([
  [Int8Array, Op.Load8],
  [Uint8Array, Op.Load8Unsigned],
  [Int16Array, Op.Load16],
  [Uint16Array, Op.Load16Unsigned],
]);

/** The address of a column's number, less that of its first. */
export function scaled({ array, stride }: Column, index: Code): Code {
  return [index, int(stride * array.BYTES_PER_ELEMENT), Op.Mul];
}

/** What follows a load or a store, to add the address of the column's first number. */
export function startOf({ array, offset: first }: Column, bytes: number = 0): Code {
  return offset(array.byteOffset + first * array.BYTES_PER_ELEMENT + bytes);
}

export function loadOne(column: Column, index: Code): Code {
  return [scaled(column, index), SMALL_LOADS.get(column.array.constructor) ?? Op.Load, startOf(column)];
}

/** One number in every lane. */
export function loadSplat(column: Column, index: Code): Code {
  if (column.array.BYTES_PER_ELEMENT < 4) return [loadOne(column, index), simd(Simd.Splat)];
  return [scaled(column, index), simd(Simd.LoadSplat), startOf(column)];
}

/** Whether four slots in a row are one vector of the column. */
export function isVector({ array, stride }: Column, index: Node): boolean {
  return index.op === 'slot' && stride === 1 && array.BYTES_PER_ELEMENT === 4;
}

export function nanLanes(vector: Code): Code {
  return [vector, vector, simd(Simd.FloatNotEqual)];
}

/** Gives each node of a pass a vector, and emits the arithmetic. Addresses are built into the code. */
export class Values {
  private readonly locals = new Map<Node | Write, number>();

  constructor(
    private readonly pass: Pass,
    private readonly uniforms: Uniforms,
  ) {}

  /** A routine that works out the nodes that all rows share, and then runs `body`. */
  routine(body: Code): Routine {
    const shared = this.pass.nodes.filter(isUniform).map((node) => this.define(node, this.shared(node)));
    return { body: [shared, body], ints: Local.Mask, vectors: Local.Free - Local.Mask + this.locals.size };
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
    if (!this.locals.has(owner)) this.locals.set(owner, Local.Free + this.locals.size);
    return this.locals.get(owner) as number;
  }
}
