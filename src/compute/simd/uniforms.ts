import type { Node } from './graph.js';
import type { Cells, Program } from './program.js';

/** A program's parameters and literals, which back ends read once per run. */
export class Uniforms {
  readonly nodes: readonly Node[];
  private readonly literals: Float64Array;
  /** Per node, its index in `params`, or -1 for a literal. */
  private readonly sources: Int32Array;
  private readonly isFloat: boolean[];

  constructor(
    program: Program,
    private readonly params: Float64Array,
  ) {
    this.nodes = program.nodes.filter(({ op }) => op === 'param' || op === 'literal');
    this.literals = Float64Array.from(this.nodes, ({ value }) => value);
    this.sources = Int32Array.from(this.nodes, ({ op, value }) => (op === 'param' ? value : -1));
    this.isFloat = this.nodes.map(({ type }) => type === 'f32');
  }

  /** Writes the present value of node `i` to cell `i`. */
  copyTo(cells: Cells): void {
    const { sources, isFloat } = this;
    for (let i = 0; i < isFloat.length; i++) {
      const value = sources[i] < 0 ? this.literals[i] : this.params[sources[i]];
      if (isFloat[i]) cells.f32[i] = value;
      else cells.i32[i] = value;
    }
  }
}
