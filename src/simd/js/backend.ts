import type { Selection } from '../../query/selection.js';
import type { Node } from '../graph.js';
import type { Instruction } from '../operators.js';
import { type Backend, type Cells, cellsOf, NAN_BITS, type Program, type SlotList } from '../program.js';
import type { Uniforms } from '../uniforms.js';
import { LOOPS, type Loop } from './loops.js';

/** Enough rows to hide the call per instruction, and few enough to keep the registers in the nearest cache. */
const BLOCK = 256;
const INFINITY_BITS = 0x7f80_0000;

interface Step {
  readonly loop: Loop;
  readonly out: Cells;
  readonly a: Cells;
  readonly b: Cells;
  readonly c: Cells;
}

/** Columns move as integers, which keeps the bits of a NaN. */
interface Transfer {
  readonly column: Int32Array;
  readonly register: Int32Array;
  readonly makesNaN: boolean;
}

/** Works a block of rows at a time: it gathers them into a register per node, runs a loop per node, and scatters. */
export class JsBackend implements Backend {
  readonly name = 'js';
  private readonly values: Cells;
  private readonly uniformRegisters: Int32Array[];
  private readonly oncePerRun: Step[];
  private readonly loads: Transfer[];
  private readonly perBlock: Step[];
  private readonly stores: Transfer[];
  private readonly flags: Int32Array | null;

  constructor(
    { nodes, columns, writes, flag }: Program,
    private readonly uniforms: Uniforms,
  ) {
    const file = new Int32Array(nodes.length * BLOCK);
    const registers = new Map(nodes.map((node, i) => [node, cellsOf(file.subarray(i * BLOCK, (i + 1) * BLOCK))]));
    const registerOf = (node: Node): Cells => registers.get(node) as Cells;
    const transfer = (column: number, node: Node, makesNaN: boolean): Transfer => ({
      column: columns[column],
      register: registerOf(node).i32,
      makesNaN,
    });
    const step = (node: Node): Step => {
      const [a, b = a, c = a] = node.inputs.map(registerOf);
      return { loop: LOOPS[node.op as Instruction], out: registerOf(node), a, b, c };
    };
    const computed = nodes.filter(({ inputs }) => inputs.length > 0);
    this.values = cellsOf(new Int32Array(uniforms.nodes.length));
    this.uniformRegisters = uniforms.nodes.map((node) => registerOf(node).i32);
    this.oncePerRun = computed.filter(({ uniform }) => uniform).map(step);
    this.loads = nodes.filter(({ op }) => op === 'column').map((node) => transfer(node.value, node, false));
    this.perBlock = computed.filter(({ uniform }) => !uniform).map(step);
    this.stores = writes.map(({ column, node, makesNaN }) => transfer(column, node, makesNaN));
    this.flags = flag && registerOf(flag).i32;
  }

  run(selection: Selection, flagged: SlotList): void {
    const { loads, stores, flags } = this;
    const { slots, count } = selection.matches();
    this.spreadUniforms(Math.min(BLOCK, count));
    for (let from = 0; from < count; from += BLOCK) {
      const n = Math.min(BLOCK, count - from);
      for (let i = 0; i < loads.length; i++) gather(loads[i], slots, from, n);
      runSteps(this.perBlock, n);
      for (let i = 0; i < stores.length; i++) scatter(stores[i], slots, from, n);
      if (flags !== null)
        for (let k = 0; k < n; k++) if (flags[k] !== 0) flagged.slots[flagged.count++] = slots[from + k];
    }
  }

  private spreadUniforms(n: number): void {
    const { values, uniformRegisters } = this;
    this.uniforms.copyTo(values);
    for (let i = 0; i < uniformRegisters.length; i++) {
      const register = uniformRegisters[i];
      for (let k = 0; k < n; k++) register[k] = values.i32[i];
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

function gather({ column, register }: Transfer, slots: Int32Array, from: number, n: number): void {
  for (let k = 0; k < n; k++) register[k] = column[slots[from + k]];
}

function scatter({ column, register, makesNaN }: Transfer, slots: Int32Array, from: number, n: number): void {
  for (let k = 0; k < n; k++) {
    const bits = register[k];
    column[slots[from + k]] = makesNaN && (bits & 0x7fff_ffff) > INFINITY_BITS ? NAN_BITS : bits;
  }
}
