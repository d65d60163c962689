import type { NoFields, Schema, Values } from '../../core/api/fields.js';
import type { Matches, Ordered, Query } from '../../core/api/query.js';
import { allocate, requireFunction } from '../../core/errors.js';
import { draftOf } from '../../core/schema/draft.js';
import { f64 } from '../../core/schema/fields.js';
import { Params } from '../../core/schema/shape.js';
import { type Core, coreOfQuery } from '../../internal/core.js';
import {
  type LiveQuery,
  markWritten,
  type OrderedQuery,
  orderOf,
  type Selection,
  SlotList,
} from '../../internal/data.js';
import { columnOf } from '../common/column.js';
import type { MatchList } from '../common/match-list.js';
import { matchListOf } from '../common/query-lists.js';
import { Spreadable, type Threads } from '../common/threads.js';
import { JsBackend } from './js/backend.js';
import { type Levels, levelsOf } from './levels.js';
import { type Backend, type Program, passesOf } from './program.js';
import type { RowTotal } from './totals.js';
import { trace } from './trace.js';
import type { Exprs, Results, Row } from './types.js';
import { Uniforms } from './uniforms.js';
import { wasmBackend } from './wasm/backend.js';
import { type Workspace, workspaces } from './workspace.js';

export interface Kernel<P extends Schema = Schema, T = unknown> {
  /** Set these between runs. They start at their defaults. */
  readonly params: Values<P>;
  /** 'js' where the columns are not in wasm memory or the host will not compile. The results are the same. */
  readonly backend: 'simd' | 'js';
  /** The slots that the last run flagged, in ascending order. The object is reused. */
  readonly flagged: Matches;
  /** The totals that `build` returned, over the matches of the last run. */
  readonly results: Results<T>;
  /** How many rows the last run packed. */
  readonly packed: number;
  /** Runs on the query's present matches, and marks the components that it writes as changed. Fires no hook. */
  run(): void;
}

class BuiltKernel extends Spreadable implements Kernel<NoFields> {
  readonly params: object;
  readonly results: object;
  readonly backend: 'simd' | 'js';
  readonly flagged: SlotList;
  packed = 0;
  private readonly program: Program;
  private readonly runner: Backend;
  private readonly uniforms: Uniforms;
  private readonly workspace: Workspace;
  private readonly list: MatchList;
  private readonly levels: Levels | null;
  private readonly totals: RowTotal[];
  private readonly numbers: Float64Array;
  /** Whether there is nothing to it but the main pass, in any order. */
  private readonly isPlain: boolean;

  constructor(
    readonly core: Core,
    private readonly query: LiveQuery,
    private readonly order: OrderedQuery | null,
    shape: Params,
    build: (row: never, params: never) => unknown,
  ) {
    super();
    this.list = matchListOf(core, query);
    const levels = (): Levels => levelsOf(core, order as OrderedQuery);
    const depthLink = order?.ranking.relation?.link ?? null;
    const setting = { core, matches: columnOf(this.list.slots), depthLink, byDepth: () => columnOf(levels().slots) };
    const program = trace(query, setting, shape, build);
    const params = draftOf(shape);
    const results = draftOf(
      new Params('results', Object.fromEntries([...program.totals.keys()].map((name) => [name, f64]))),
    );
    this.program = program;
    this.params = Object.preventExtensions(params);
    this.results = Object.preventExtensions(results);
    this.numbers = results['~value'].numbers;
    this.totals = [...program.totals.values()];
    this.levels = program.isByDepth ? levels() : null;
    this.isPlain = program.surveys.length + this.totals.length === 0 && !program.packing && !program.isByDepth;
    this.workspace = workspaces.of(core);
    this.uniforms = new Uniforms(passesOf(program), params['~value'].numbers, this.workspace);
    this.runner =
      wasmBackend(core, query, program, this.uniforms) ?? new JsBackend(program, this.uniforms, this.workspace);
    this.backend = this.runner.name;
    this.flagged = new SlotList(core.entities, allocate(Int32Array, program.main.flag ? core.capacity : 0));
    this.takeTotals(NO_ROWS);
  }

  /** A short run is mostly the way in and out, so one that has nothing to report takes a way of its own. */
  run(): void {
    const { program } = this;
    if (this.isPlain === false || program.main.flag !== null) {
      this.runOn(null);
      return;
    }
    this.uniforms.fill();
    const selection = this.query.select();
    if (selection.size === 0) return;
    this.runMain(selection, null);
    markWritten(program.written, selection, this.core.entities.topWord);
  }

  runOn(threads: Threads | null): void {
    const { program, flagged } = this;
    this.uniforms.fill();
    const rows = this.isPlain === true ? 0 : this.survey(threads);
    const selection = this.query.select();
    try {
      if (selection.size > 0) this.runMain(selection, threads);
    } finally {
      // Also if a worker is lost: the next kernel must find no flags, and what was written has changed.
      if (program.main.flag !== null) this.workspace.takeFlags(flagged);
      flagged.stamp();
      markWritten(program.written, selection, this.core.entities.topWord);
    }
    if (this.isPlain === true) return;
    if (program.packing !== null) this.packed = program.packing.finish(this.list, rows);
    this.takeTotals(this.list);
  }

  /** All that comes before the first write, and before a change filter's news is consumed. Gives the rows to pack. */
  private survey(threads: Threads | null): number {
    const { list, runner } = this;
    const { surveys, packing } = this.program;
    list.update(this.query.peek().words, this.core.entities.topWord);
    for (let i = 0; i < surveys.length && list.count > 0; i++) {
      const { grid, sorter } = surveys[i];
      if (grid !== null && (i === 0 || grid !== surveys[i - 1].grid)) grid.updateOn(threads);
      if (grid !== null && sorter !== null && sorter !== grid.sorter)
        sorter.update(list, grid.sorter.bucketCount, threads);
      const { count } = sorter ?? list;
      if (count > 0) runner.run(i, 0, count, threads);
    }
    return packing === null ? 0 : packing.plan(list);
  }

  private runMain(selection: Selection, threads: Threads | null): void {
    const { runner, list, levels } = this;
    if (runner.runOnWords(selection, threads)) return;
    const main = this.program.surveys.length;
    if (this.isPlain) list.update(selection.words, this.core.entities.topWord);
    if (levels === null) {
      runner.run(main, 0, list.count, threads);
      return;
    }
    levels.update(this.order as OrderedQuery, list);
    for (let level = 0, from = 0; level < levels.count; from = levels.ends[level++]) {
      if (from < levels.ends[level]) runner.run(main, from, levels.ends[level], threads);
    }
  }

  private takeTotals(rows: Pick<MatchList, 'slots' | 'count'>): void {
    for (let i = 0; i < this.totals.length; i++) this.totals[i].take(rows, this.numbers, i);
  }
}

const NO_ROWS = { slots: new Int32Array(0), count: 0 };

/**
 * `build` runs once and describes one entity's arithmetic, which `run` then does for every match. What it returns, if
 * anything, names totals over all of them.
 */
export function kernel<P extends Schema, T = void>(
  over: Query | Ordered,
  params: P,
  build: (row: Row, params: Exprs<P, false>) => T,
): Kernel<P, T> {
  const order = orderOf(over);
  const core = coreOfQuery(order?.query ?? over);
  const shape = new Params('params', params);
  requireFunction('`build`', build);
  return new BuiltKernel(core, core.queryOf(order?.query ?? over), order, shape, build) as unknown as Kernel<P, T>;
}
