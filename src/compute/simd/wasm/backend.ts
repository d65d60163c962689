import type { Core } from '../../../internal/core.js';
import { countBits, type Entities, type LiveQuery, type Selection, wordsFor } from '../../../internal/data.js';
import type { CellSorter, Sorting } from '../../common/cell-sorter.js';
import type { MatchList } from '../../common/match-list.js';
import { type Compiled, instantiate, type Routine, type Threads } from '../../common/threads.js';
import { isUniform } from '../graph.js';
import { type Backend, type Pass, type Program, passesOf } from '../program.js';
import type { Uniforms } from '../uniforms.js';
import { type SlotBits, workspaces } from '../workspace.js';
import { checkRoutine, sortRoutine } from './cell-sort.js';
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

/** A sorter's update, by three routines: its pass, which threads can share, and the two of `cell-sort.ts`. */
class WasmSorting implements Sorting {
  threads: Threads | null = null;

  constructor(
    private readonly backend: Backend,
    private readonly pass: number,
    private readonly check: Routine,
    private readonly place: Routine,
    private readonly answer: Int32Array,
  ) {}

  hasMoved({ count }: MatchList): boolean {
    this.check(0, count);
    return this.answer[0] !== 0;
  }

  sort({ count }: MatchList, buckets: number): void {
    if (count > 0) this.backend.run(this.pass, 0, count, this.threads);
    this.place(buckets, count);
  }
}

/** The routines are the passes, on lists, then two for each sort, and last the main pass on words, if it fits. */
class WasmBackend implements Backend {
  readonly name = 'simd';
  /** By routine. */
  private readonly chunkSizes: number[];
  /** Words are quicker than a list if those that have matches have this many each. */
  private readonly breakEven: number;
  private readonly sortings = new Map<CellSorter, WasmSorting>();

  constructor(
    private readonly compiled: Compiled,
    program: Program,
    private readonly entities: Entities,
    /** What the routine on words reads, or null if there is none. */
    private readonly bits: SlotBits | null,
    answer: Int32Array,
  ) {
    const { routines } = compiled;
    const passes = passesOf(program);
    const [plain, listed] = costsOf(program.main);
    this.chunkSizes = routines.map((_, i) =>
      Math.ceil(Cost.Chunk / (i < passes.length ? costsOf(passes[i])[1] / 4 : 256 * plain)),
    );
    // A word with few matches takes them one at a time.
    this.breakEven = 4 * plain <= listed ? 0 : Math.ceil((32 * plain) / listed);
    for (const [sorter, pass] of program.sorts) {
      const [check, place] = routines.slice(passes.length + 2 * this.sortings.size);
      this.sortings.set(sorter, new WasmSorting(this, passes.indexOf(pass), check, place, answer));
    }
  }

  sortingFor(sorter: CellSorter, threads: Threads | null): Sorting {
    const sorting = this.sortings.get(sorter) as WasmSorting;
    sorting.threads = threads;
    return sorting;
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

function arraysOf(program: Program): ArrayBufferView[] {
  const columns = passesOf(program).flatMap(({ list, nodes, writes }) => [
    list,
    ...[...nodes, ...writes].flatMap(({ column }) => column ?? []),
  ]);
  const sorted = [...program.sorts.keys()].flatMap(({ cells, places }) => [
    places,
    cells.starts,
    cells.entries,
    cells.widest,
  ]);
  return [...columns.map(({ array }) => array), ...sorted];
}

/** Null if something that the program needs is outside wasm memory, or if the host will not compile it. */
export function wasmBackend(core: Core, query: LiveQuery, program: Program, uniforms: Uniforms): Backend | null {
  const { arena } = core;
  const inWasm = (...arrays: ArrayBufferView[]): boolean => arrays.every(({ buffer }) => arena.wasmBuffers.has(buffer));
  const workspace = workspaces.of(core);
  const { laneMasks, laneLimits, flags, selection, answer } = workspace;
  const passes = passesOf(program);
  const shared = [
    laneMasks,
    laneLimits,
    flags.words,
    flags.summary,
    selection.words,
    selection.summary,
    uniforms.cells,
    answer,
  ];
  if (arena.wasm === null || !inWasm(...shared) || !arraysOf(program).every((array) => inWasm(array))) return null;
  const routines = passes.map((pass) => {
    const values = new Values(pass, uniforms);
    return values.routine(new Lanes(pass, values, flags).emit());
  });
  for (const [sorter, { list }] of program.sorts)
    routines.push(checkRoutine(sorter, list, answer), sortRoutine(sorter, list));
  // A query that has its selection in the arena gives the same one at every read.
  const own = query.peek();
  const bits = program.isByDepth || !fitsWords(program.main) ? null : inWasm(own.words, own.summary) ? own : selection;
  if (bits !== null) {
    const values = new Values(program.main, uniforms);
    routines.push(values.routine(new Words(program.main, values, workspace).emit(bits)));
  }
  const bytes = encodeModule(routines, arena.maximumPages);
  const made = instantiate(bytes, arena.wasm);
  return made && new WasmBackend({ id: ++moduleCount, bytes, routines: made }, program, core.entities, bits, answer);
}
