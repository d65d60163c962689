import type { Core } from '../../../internal/core.js';
import { countBits, type Entities, type LiveQuery, type Selection, wordsFor } from '../../../internal/data.js';
import type { Compiled, Threads } from '../../common/threads.js';
import type { Code, Routine } from '../../common/wasm/encoder.js';
import { areInWasm, compile } from '../../common/wasm/module.js';
import { isUniform } from '../graph.js';
import { type Backend, type Pass, type Program, passesOf } from '../program.js';
import type { Uniforms } from '../uniforms.js';
import { type SlotBits, workspaces } from '../workspace.js';
import { Lanes } from './lanes.js';
import { Values } from './values.js';
import { fitsWords, Words } from './words.js';

/** Rough costs, in vector instructions. */
const enum Cost {
  /** What a gather or a scatter takes beyond a plain load or store. */
  Gather = 4,
  /** Taking four rows from a list. */
  List = 16,
  /** The usual turns of a loop. */
  Turns = 30,
  /** About five microseconds, which is the longest that a thread should wait for another's last chunk. */
  Chunk = 30_000,
}

/** For four rows: with plain loads and stores, and from a list. */
function costsOf({ nodes, writes }: Pass): [plain: number, listed: number] {
  let plain = 1 + writes.length;
  let listed = Cost.List + plain + Cost.Gather * writes.length;
  for (const node of nodes.filter((each) => !isUniform(each))) {
    plain++;
    listed += (node.column && node.perRow ? 1 + Cost.Gather : 1) * (node.visit === 0 ? 1 : Cost.Turns);
  }
  return [plain, listed];
}

/** The routines are the passes, on lists, and last the main pass on words, if it fits. */
class WasmBackend implements Backend {
  readonly name = 'simd';
  /** By routine. */
  private readonly chunkSizes: number[];
  /** Words are quicker than a list if those that have matches have this many each. */
  private readonly breakEven: number;

  constructor(
    private readonly compiled: Compiled,
    program: Program,
    private readonly entities: Entities,
    /** What the routine on words reads, or null if there is none. */
    private readonly bits: SlotBits | null,
  ) {
    const { routines } = compiled;
    const passes = passesOf(program);
    const [plain, listed] = costsOf(program.main);
    this.chunkSizes = routines.map((_, i) =>
      Math.ceil(Cost.Chunk / (i < passes.length ? costsOf(passes[i])[1] / 4 : 256 * plain)),
    );
    // A word with few matches takes them one at a time.
    this.breakEven = 4 * plain <= listed ? 0 : Math.ceil((32 * plain) / listed);
  }

  run(routine: number, from: number, to: number, threads: Threads | null): void {
    if (threads === null) this.compiled.routines[routine](from, to);
    else threads.spread(this.compiled, routine, from, to, this.chunkSizes[routine]);
  }

  runOnWords(selection: Selection, threads: Threads | null): boolean {
    const { bits } = this;
    const groups = wordsFor(this.entities.topWord);
    if (bits === null || (this.breakEven > 0 && this.isScattered(selection, groups))) return false;
    if (bits !== selection) this.copy(selection, bits, groups);
    this.run(this.chunkSizes.length - 1, 0, groups, threads);
    return true;
  }

  private isScattered({ summary, size }: Selection, groups: number): boolean {
    let words = 0;
    for (let group = 0; group < groups; group++) words += countBits(summary, group);
    return size < words * this.breakEven;
  }

  /** The summary, and the words that it names: no others are read. */
  private copy(selection: Selection, { summary, words }: SlotBits, groups: number): void {
    for (let group = 0; group < groups; group++) summary[group] = selection.summary[group];
    const end = this.entities.topWord;
    for (let word = selection.nextWord(0, end); word >= 0; word = selection.nextWord(word + 1, end)) {
      words[word] = selection.words[word];
    }
  }
}

function arraysOf({ list, nodes, writes, loop }: Pass): ArrayBufferView[] {
  const columns = [list, ...[...nodes, ...writes].flatMap(({ column }) => column ?? [])];
  const cells = loop && 'sorter' in loop.over ? loop.over.sorter.cells : null;
  return [...columns.map(({ array }) => array), ...(cells ? [cells.header, cells.starts, cells.widest] : [])];
}

/** Null if something that the program needs is outside wasm memory, or if the host will not compile it. */
export function wasmBackend(core: Core, query: LiveQuery, program: Program, uniforms: Uniforms): Backend | null {
  const workspace = workspaces.of(core);
  const { laneMasks, laneLimits, flags, selection } = workspace;
  const { main, isByDepth } = program;
  const passes = passesOf(program);
  const shared = [
    laneMasks,
    laneLimits,
    flags.words,
    flags.summary,
    selection.words,
    selection.summary,
    uniforms.cells,
  ];
  // A query that has its selection in the arena gives the same one at every read.
  const own = query.peek();
  const bits = isByDepth || !fitsWords(main) ? null : areInWasm(core.arena, [own.words, own.summary]) ? own : selection;
  const routineOf = (pass: Pass, emit: (values: Values) => Code): Routine => {
    const values = new Values(pass, uniforms);
    return values.routine(emit(values));
  };
  const compiled = compile(core.arena, [...shared, ...passes.flatMap(arraysOf)], () => [
    ...passes.map((pass) => routineOf(pass, (values) => new Lanes(pass, values, flags).emit())),
    ...(bits === null ? [] : [routineOf(main, (values) => new Words(main, values, workspace).emit(bits))]),
  ]);
  return compiled && new WasmBackend(compiled, program, core.entities, bits);
}
