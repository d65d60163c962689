import type { Selection, SlotList } from '../../../internal/data.js';
import type { Node } from '../graph.js';
import type { Instruction } from '../operators.js';
import { type Backend, type Cells, cellsOf, NAN_BITS, type Program } from '../program.js';
import type { Uniforms } from '../uniforms.js';
import { LOOPS, type Loop } from './loops.js';
import { I32 } from './registers.js';

/** Enough rows to hide the call per instruction, and few enough to keep the registers in the nearest cache. */
const LARGEST_BLOCK = 256;
const INFINITY_BITS = 0x7f80_0000;

interface Step {
  readonly loop: Loop;
  readonly out: number;
  readonly a: number;
  readonly b: number;
  readonly c: number;
}

/** Columns move as integers, which keeps the bits of a NaN. */
interface Transfer {
  readonly column: Int32Array;
  readonly register: number;
  readonly makesNaN: boolean;
}

/**
 * Works a block of rows at a time: it gathers them into a register per node, runs a loop per node, and scatters.
 * The first register holds the slots of the block.
 */
export class JsBackend implements Backend {
  readonly name = 'js';
  private readonly block: number;
  private readonly values: Cells;
  private readonly uniformRegisters: number[];
  private readonly oncePerRun: Step[];
  private readonly loads: Transfer[];
  private readonly perBlock: Step[];
  private readonly stores: Transfer[];
  private readonly flags: number | null;

  constructor(
    { nodes, columns, writes, flag }: Program,
    private readonly uniforms: Uniforms,
  ) {
    this.block = Math.min(LARGEST_BLOCK, Math.floor(I32.length / (nodes.length + 1)));
    const registers = new Map(nodes.map((node, i) => [node, (i + 1) * this.block]));
    const registerOf = (node: Node): number => registers.get(node) as number;
    const transfer = (column: number, node: Node, makesNaN: boolean): Transfer => ({
      column: columns[column],
      register: registerOf(node),
      makesNaN,
    });
    const step = (node: Node): Step => {
      const [a, b = a, c = a] = node.inputs.map(registerOf);
      return { loop: LOOPS[node.op as Instruction], out: registerOf(node), a, b, c };
    };
    const computed = nodes.filter(({ inputs }) => inputs.length > 0);
    this.values = cellsOf(new Int32Array(uniforms.nodes.length));
    this.uniformRegisters = uniforms.nodes.map(registerOf);
    this.oncePerRun = computed.filter(({ uniform }) => uniform).map(step);
    this.loads = nodes.filter(({ op }) => op === 'column').map((node) => transfer(node.value, node, false));
    this.perBlock = computed.filter(({ uniform }) => !uniform).map(step);
    this.stores = writes.map(({ column, node, makesNaN }) => transfer(column, node, makesNaN));
    this.flags = flag && registerOf(flag);
  }

  run(selection: Selection, flagged: SlotList): void {
    const { block, loads, stores, flags } = this;
    const { slots, count } = selection.matches();
    this.spreadUniforms(Math.min(block, count));
    for (let from = 0; from < count; from += block) {
      const n = Math.min(block, count - from);
      for (let k = 0; k < n; k++) I32[k] = slots[from + k];
      for (let i = 0; i < loads.length; i++) gather(loads[i], n);
      runSteps(this.perBlock, n);
      for (let i = 0; i < stores.length; i++) scatter(stores[i], n);
      if (flags !== null) for (let k = 0; k < n; k++) if (I32[flags + k] !== 0) flagged.slots[flagged.count++] = I32[k];
    }
  }

  private spreadUniforms(n: number): void {
    const { values, uniformRegisters } = this;
    this.uniforms.copyTo(values);
    for (let i = 0; i < uniformRegisters.length; i++) {
      const register = uniformRegisters[i];
      const bits = values.i32[i];
      for (let k = 0; k < n; k++) I32[register + k] = bits;
    }
    runSteps(this.oncePerRun, n);
  }
}

function runSteps(steps: readonly Step[], n: number): void {
  for (let i = 0; i < steps.length; i++) {
    const { loop, out, a, b, c } = steps[i];
    loop(n, out, a, b, c);
  }
}

function gather({ column, register }: Transfer, n: number): void {
  for (let k = 0; k < n; k++) I32[register + k] = column[I32[k]];
}

function scatter({ column, register, makesNaN }: Transfer, n: number): void {
  const largest = makesNaN ? INFINITY_BITS : 0x7fff_ffff;
  for (let k = 0; k < n; k++) {
    const bits = I32[register + k];
    column[I32[k]] = (bits & 0x7fff_ffff) > largest ? NAN_BITS : bits;
  }
}
