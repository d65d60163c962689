import { requireFunction, throwBadArgument } from '../../core/errors.js';
import { definitionOf } from '../../core/schema/value.js';
import type { Core } from '../../internal/core.js';
import { isBacklink, type LiveQuery, type Relation, relationOf } from '../../internal/data.js';
import type { CellSorter } from '../common/cell-sorter.js';
import { type Column, columnOf } from '../common/column.js';
import { LiveGrid } from '../common/live-grid.js';
import { boxAround, isFinitePoint, rowsOf } from './cell-maths.js';
import { throwInsideVisit, throwNotInQuery } from './errors.js';
import { type Build, Expression } from './expression.js';
import type { Node } from './graph.js';
import type { Others } from './others.js';
import { type Fold, passOf, type Survey, type Write } from './program.js';
import { foldsOf, Summary, summariesIn } from './totals.js';

/** What one call's function described. `result` is what the call returns. */
interface Visited {
  readonly folds: Fold[];
  readonly writes: Write[];
  readonly result: unknown;
}

/** Makes a survey of each `near` and `related`. The row then reads its totals from scratch columns. */
export class Visits {
  readonly surveys: Survey[] = [];
  private count = 0;

  constructor(
    private readonly build: Build,
    private readonly core: Core,
    private readonly query: LiveQuery,
    private readonly others: Others,
    private readonly matches: Column,
    private readonly scratch: () => Column,
  ) {}

  /** Each lane follows its own row's list of sources. */
  related(backlink: unknown, visit: unknown): unknown {
    const { build, others } = this;
    const g = build.graph;
    const definition = definitionOf(backlink);
    if (!isBacklink(definition)) throwBadArgument('The argument of `related`', 'a backlink such as Children', backlink);
    const { lists, links, backlinks } = this.core.linksOf(relationOf(definition) as Relation);
    const cursor = g.state(this.begin('related', visit));
    const isPast = g.op('i32.shiftRight', cursor, 31);
    const source = g.op('bits.andNot', cursor, isPast);
    const has = others.has(others.living(g.slot), backlinks);
    const first = g.load(columnOf(lists.first), g.slot);
    const next = g.op('bits.or', g.load(columnOf(lists.next), source), isPast);
    const face = others.face(others.living(source, [links]));
    const { folds, writes, result } = this.describe('related', visit, face, g.op('bits.not', isPast), source, null);
    folds.push({ state: cursor, initial: has ? g.select(has, first, -1) : first, next });
    const pass = passOf(g, this.matches, writes, { folds, over: g.op('i32.lessEqual', 0, next) });
    this.surveys.push({ pass, grid: null, sorter: null });
    return result;
  }

  /** The rows go in the order of the grid's buckets, so that four in a vector have much the same neighbours. */
  near(grid: unknown, radius: unknown, visit: unknown): unknown {
    const { build, others, query } = this;
    const g = build.graph;
    if (!(grid instanceof LiveGrid) || grid.core !== this.core) {
      throwBadArgument('The grid of `near`', 'from `grid()`, for the same world', grid);
    }
    if (!query.matcher.all.includes(grid.store)) throwNotInQuery(grid.store.definition.name);
    const reach = build.nodeOf(radius, 'f32', 'near');
    const sorter = grid.sorterFor(query);
    const id = this.begin('near', visit);
    const entry = g.source('entry', id, false, id);
    const { cells } = grid.sorter;
    const here = sorter.cells.axes.map((axis) => g.load(columnOf(axis), g.place));
    const offset = here.map((own, axis) => g.op('f32.sub', g.load(columnOf(cells.axes[axis]), entry), own));
    const squared = offset.map((part) => g.op('f32.mul', part, part)).reduce((a, b) => g.op('f32.add', a, b));
    const other = g.load(columnOf(cells.slots), entry);
    const searches = g.op('bits.and', isFinitePoint(g, here), g.op('f32.lessEqual', 0, reach));
    const limit = g.op('f32.mul', reach, reach);
    const isWithin = g.op('f32.lessEqual', squared, g.select(searches, limit, g.float(-1)));
    const float = (node: Node): Expression => new Expression(build, { type: 'f32', node });
    const face = Object.assign(others.face(others.living(other, grid.query.matcher.all)), {
      offset: offset.map(float),
      distanceSquared: float(squared),
    });
    const present = g.op('bits.andNot', isWithin, g.op('int.equal', other, g.slot));
    const { folds, writes, result } = this.describe('near', visit, face, present, other, sorter);
    const loop = { folds: this.stage(grid, entry, folds), over: boxAround(g, grid.sorter, here, limit, searches) };
    this.surveys.push({ pass: passOf(g, rowsOf(sorter.cells), writes, loop), grid, sorter });
    return result;
  }

  private begin(call: string, visit: unknown): number {
    this.build.requireOpen();
    if (this.build.visit !== 0) throwInsideVisit(call);
    requireFunction(`The function of \`${call}\``, visit);
    return ++this.count;
  }

  /** With a `sorter`, totals are kept in the order of its entries: threads that wrote them by slot would share every cache line. */
  private describe(
    call: string,
    visit: unknown,
    face: object,
    present: Node,
    other: Node,
    sorter: CellSorter | null,
  ): Visited {
    const { build } = this;
    const g = build.graph;
    const folds: Fold[] = [];
    const writes: Write[] = [];
    const totalOf = (summary: Summary): Expression => {
      const { folds: its, type } = foldsOf(build, summary, present, other);
      const column = this.scratch();
      folds.push(...its);
      writes.push({ column, index: sorter ? g.place : g.slot, node: its[0].state, makesNaN: type === 'f32' });
      const total = g.load(column, sorter ? g.load(columnOf(sorter.places), g.slot) : g.slot);
      if (type !== 'entity') return new Expression(build, { type, node: total });
      const isFound = g.op('i32.shiftRight', total, 31);
      const handle = g.load(this.others.handles, g.op('bits.andNot', isFound, total));
      return new Expression(build, { type, node: g.op('bits.and', handle, isFound) });
    };
    build.visit = this.count;
    try {
      const given = (visit as (other: object) => unknown)(face);
      if (given instanceof Summary) return { folds, writes, result: totalOf(given) };
      const named = summariesIn(given, `What the function of \`${call}\` returns`);
      const totals = named.map(([name, summary]) => [name, totalOf(summary)] as const);
      return {
        folds,
        writes,
        result: Array.isArray(given) ? totals.map(([, its]) => its) : Object.fromEntries(totals),
      };
    } finally {
      build.visit = 0;
    }
  }

  /** What depends on the neighbour alone is worked out once for each, by a survey, and kept in the order of the entries. */
  private stage(grid: LiveGrid, entry: Node, folds: Fold[]): Fold[] {
    const g = this.build.graph;
    const nexts = folds.map(({ next }) => next);
    const isTheirs = (node: Node): boolean => node.visit !== 0 && !node.perRow;
    const staged = g.neededFor(nexts, isTheirs).filter((node) => isTheirs(node) && node.inputs[0] !== entry);
    if (staged.length === 0) return folds;
    const atPlace = g.substitute(staged, new Map([[entry, g.place]]));
    const writes = staged.map((node) => ({
      column: this.scratch(),
      index: g.place,
      node: atPlace(node),
      makesNaN: false,
    }));
    this.surveys.push({ pass: passOf(g, rowsOf(grid.sorter.cells), writes), grid, sorter: grid.sorter });
    const reading = g.substitute(nexts, new Map(staged.map((node, i) => [node, g.load(writes[i].column, entry)])));
    return folds.map((fold) => ({ ...fold, next: reading(fold.next) }));
  }
}
