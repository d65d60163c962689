import { Box, Runs } from '../../common/cells.js';
import { isUniform, type Node } from '../graph.js';
import { INSTRUCTIONS, type Instruction, type Loop } from '../instructions.js';
import { type Backend, type CellWalk, type Pass, type Program, passesOf } from '../program.js';
import type { Uniforms } from '../uniforms.js';
import type { SlotBits, Workspace } from '../workspace.js';
import { I32 } from './registers.js';
import { Transfer } from './transfer.js';

/** Enough rows to hide the call per instruction, and few enough to keep the registers in the nearest cache. */
const LARGEST_BLOCK = 256;
/** All the rows of a block wait for the one with the most turns. */
const LARGEST_LOOPING_BLOCK = 32;

/** An instruction or a load. */
interface Step {
  readonly loop: Loop | null;
  readonly load: Transfer | null;
  readonly out: number;
  readonly a: number;
  readonly b: number;
  readonly c: number;
}

function runSteps(steps: readonly Step[], n: number): void {
  for (let i = 0; i < steps.length; i++) {
    const { loop, load, out, a, b, c } = steps[i];
    if (loop !== null) loop(n, out, a, b, c);
    else load?.gather(n);
  }
}

/** Gives each row of a block the entries in its own box, one at a time. */
class CellCursors {
  private readonly runs: Runs[];
  private readonly nowhere: number;
  private readonly low: number[];
  private readonly high: number[];

  constructor(
    { sorter, low, high }: CellWalk,
    block: number,
    registerOf: (node: Node) => number,
    private readonly entry: number,
  ) {
    this.runs = Array.from({ length: block }, () => new Runs(sorter.cells));
    this.nowhere = sorter.nowhere;
    this.low = low.map(registerOf);
    this.high = high.map(registerOf);
  }

  start(n: number): void {
    for (let k = 0; k < n; k++) {
      const { box } = this.runs[k];
      for (let axis = 0; axis < this.low.length; axis++) {
        box[Box.Low + axis] = I32[this.low[axis] + k];
        box[Box.High + axis] = I32[this.high[axis] + k];
      }
      this.runs[k].start();
    }
  }

  /** Says whether any row had an entry left. */
  advance(n: number): boolean {
    let any = false;
    for (let k = 0; k < n; k++) {
      const runs = this.runs[k];
      while (runs.from === runs.to && runs.next());
      any ||= runs.from < runs.to;
      I32[this.entry + k] = runs.from < runs.to ? runs.from++ : this.nowhere;
    }
    return any;
  }
}

/** Works a block of rows at a time: it runs a loop per node, into a register per node. The first two are slot and place. */
class JsPass {
  private readonly block: number;
  /** Pairs of a register and the cell that it is filled from. */
  private readonly given: number[];
  private readonly oncePerRun: Step[];
  private readonly perBlock: Step[];
  private readonly perTurn: Step[];
  private readonly cursors: CellCursors | null = null;
  /** The registers of the condition for another turn, and of the flag, or -1. */
  private readonly again: number = -1;
  private readonly flag: number;
  private readonly stores: Transfer[];

  constructor(
    { list, nodes, loop, writes, flag }: Pass,
    private readonly uniforms: Uniforms,
    private readonly flags: SlotBits,
  ) {
    const block = Math.min(loop ? LARGEST_LOOPING_BLOCK : LARGEST_BLOCK, Math.floor(I32.length / (nodes.length + 2)));
    const registers = new Map(nodes.map((node, i) => [node, (i + 2) * block]));
    const registerOf = (node: Node): number => registers.get(node) ?? (node.op === 'slot' ? 0 : block);
    const step = ({ op, column, inputs }: Pick<Node, 'op' | 'column' | 'inputs'>, out: number): Step => {
      const [a = block, b = a, c = a] = inputs.map(registerOf);
      const load = column && new Transfer(column, out, a);
      return { loop: load ? null : INSTRUCTIONS[op as Instruction].loop, load, out, a, b, c };
    };
    const steps = (isWanted: (node: Node) => boolean): Step[] =>
      nodes.filter((node) => node.inputs.length > 0 && isWanted(node)).map((node) => step(node, registerOf(node)));
    const copies = (from: 'initial' | 'next'): Step[] =>
      (loop?.folds ?? []).map((fold) =>
        step({ op: 'bits.or', column: null, inputs: [fold[from]] }, registerOf(fold.state)),
      );
    const slots = step({ op: 'load', column: list, inputs: [] }, 0);

    this.block = block;
    this.given = nodes.flatMap((node) =>
      uniforms.cellOf.has(node) ? [registerOf(node), uniforms.cellOf.get(node) as number] : [],
    );
    this.oncePerRun = steps(isUniform);
    this.perBlock = [slots, ...steps(({ perRow, visit }) => perRow && visit === 0), ...copies('initial')];
    this.perTurn = [...steps(({ visit }) => visit !== 0), ...copies('next')];
    if (loop && 'sorter' in loop.over) {
      const entry = nodes.find(({ op }) => op === 'entry');
      this.cursors = entry ? new CellCursors(loop.over, block, registerOf, registerOf(entry)) : null;
    } else if (loop) this.again = registerOf(loop.over as Node);
    this.flag = flag ? registerOf(flag) : -1;
    this.stores = writes.map(
      ({ column, node, index, makesNaN }) => new Transfer(column, registerOf(node), registerOf(index), makesNaN),
    );
  }

  run(from: number, to: number): void {
    const { block, stores } = this;
    this.spreadUniforms(Math.min(block, to - from));
    for (let place = from; place < to; place += block) {
      const n = Math.min(block, to - place);
      for (let k = 0; k < n; k++) I32[block + k] = place + k;
      runSteps(this.perBlock, n);
      this.takeTurns(n);
      for (let i = 0; i < stores.length; i++) stores[i].scatter(n);
      if (this.flag >= 0) this.report(n);
    }
  }

  private spreadUniforms(n: number): void {
    const { given } = this;
    for (let i = 0; i < given.length; i += 2) {
      const bits = this.uniforms.cells[given[i + 1]];
      for (let k = 0, register = given[i]; k < n; k++) I32[register + k] = bits;
    }
    runSteps(this.oncePerRun, n);
  }

  private takeTurns(n: number): void {
    const { cursors, again } = this;
    if (cursors !== null) for (cursors.start(n); cursors.advance(n); ) runSteps(this.perTurn, n);
    for (let any = again >= 0; any; ) {
      runSteps(this.perTurn, n);
      any = false;
      for (let k = 0; k < n; k++) any ||= I32[again + k] !== 0;
    }
  }

  private report(n: number): void {
    const { words, summary } = this.flags;
    for (let k = 0; k < n; k++) {
      if (I32[this.flag + k] === 0) continue;
      words[I32[k] >> 5] |= 1 << I32[k];
      summary[I32[k] >> 10] |= 1 << (I32[k] >> 5);
    }
  }
}

/** It runs on the main thread alone. */
export class JsBackend implements Backend {
  readonly name = 'js';
  private readonly passes: JsPass[];

  constructor(program: Program, uniforms: Uniforms, { flags }: Workspace) {
    this.passes = passesOf(program).map((pass) => new JsPass(pass, uniforms, flags));
  }

  run(pass: number, from: number, to: number): void {
    this.passes[pass].run(from, to);
  }

  runOnWords(): boolean {
    return false;
  }
}
