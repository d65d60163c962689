import type { Node } from './graph.js';
import type { Pass } from './program.js';
import type { Workspace } from './workspace.js';

const isGiven = ({ op }: Node): boolean => op === 'literal' || op === 'floatParam' || op === 'intParam';

/** A program's parameters and literals, which back ends read from `cells`. */
export class Uniforms {
  readonly cells: Int32Array;
  readonly cellOf: ReadonlyMap<Node, number>;
  private readonly floats: Float32Array;
  /** Per cell, the index of its parameter or the bits of its literal. The parameters come first, and f32s before those. */
  private readonly values: Int32Array;
  private readonly floatEnd: number;
  private readonly paramEnd: number;

  constructor(
    passes: readonly Pass[],
    private readonly params: Float64Array,
    workspace: Workspace,
  ) {
    const given = [...new Set(passes.flatMap(({ nodes }) => nodes.filter(isGiven)))];
    const [floats, ints, literals] = ['floatParam', 'intParam', 'literal'].map((op) =>
      given.filter((its) => its.op === op),
    );
    const nodes = [...floats, ...ints, ...literals];
    this.cells = workspace.cellsFor(nodes.length);
    this.floats = new Float32Array(this.cells.buffer, this.cells.byteOffset, this.cells.length);
    this.cellOf = new Map(nodes.map((node, cell) => [node, cell]));
    this.values = Int32Array.from(nodes, ({ value }) => value);
    this.floatEnd = floats.length;
    this.paramEnd = floats.length + ints.length;
  }

  /** Comes before each run, since other kernels use the same cells. */
  fill(): void {
    const { values, params, cells } = this;
    let cell = 0;
    for (; cell < this.floatEnd; cell++) this.floats[cell] = params[values[cell]];
    for (; cell < this.paramEnd; cell++) cells[cell] = params[values[cell]];
    for (; cell < values.length; cell++) cells[cell] = values[cell];
  }
}
