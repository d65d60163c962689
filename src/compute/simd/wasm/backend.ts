import type { Core } from '../../../internal/core.js';
import { countBits, type Entities, type LiveQuery, type Selection, wordsFor } from '../../../internal/data.js';
import { type Compiled, instantiate, type Threads } from '../../common/threads.js';
import { isUniform } from '../graph.js';
import { type Backend, type Pass, type Program, passesOf } from '../program.js';
import type { Uniforms } from '../uniforms.js';
import { type SlotBits, workspaces } from '../workspace.js';
import { encodeModule } from './encoder.js';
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
  /** About ten microseconds: less is not worth handing to another thread. */
  Chunk = 60_000,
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

let moduleCount = 0;

/** The routines are the passes, on lists, and then the main one on words, if it fits. */
class WasmBackend implements Backend {
  readonly name = 'simd';
  /** By routine. */
  private readonly chunkSizes: number[];
  /** Words are quicker than a list if those that have matches have this many each. */
  private readonly breakEven: number;

  constructor(
    private readonly compiled: Compiled,
    passes: readonly Pass[],
    private readonly entities: Entities,
    /** What the routine on words reads, or null if there is none. */
    private readonly bits: SlotBits | null,
  ) {
    const costs = passes.map(costsOf);
    const [plain, listed] = costs[costs.length - 1];
    this.chunkSizes = [
      ...costs.map(([, cost]) => 4 * Math.ceil(Cost.Chunk / cost)),
      Math.ceil(Cost.Chunk / 256 / plain),
    ];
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
  const { arena } = core;
  const inWasm = (...arrays: ArrayBufferView[]): boolean => arrays.every(({ buffer }) => arena.wasmBuffers.has(buffer));
  const workspace = workspaces.of(core);
  const { laneMasks, laneLimits, flags, selection } = workspace;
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
  if (arena.wasm === null || !inWasm(...shared) || !passes.flatMap(arraysOf).every((array) => inWasm(array)))
    return null;
  const routines = passes.map((pass) => {
    const values = new Values(pass, uniforms);
    return values.routine(new Lanes(pass, values, flags).emit());
  });
  // A query that has its selection in the arena gives the same one at every read.
  const own = query.peek();
  const bits = program.isByDepth || !fitsWords(program.main) ? null : inWasm(own.words, own.summary) ? own : selection;
  if (bits !== null) {
    const values = new Values(program.main, uniforms);
    routines.push(values.routine(new Words(program.main, values, workspace).emit(bits)));
  }
  const bytes = encodeModule(routines, arena.maximumPages);
  const made = instantiate(bytes, arena.wasm);
  return made && new WasmBackend({ id: ++moduleCount, bytes, routines: made }, passes, core.entities, bits);
}
