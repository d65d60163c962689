import type { Core } from '../../internal/core.js';
import type { NumberArray, Store } from '../../internal/data.js';
import { type Column, columnOf } from '../common/column.js';
import { throwNeedsParent } from './errors.js';
import type { Build } from './expression.js';
import type { Variable } from './fields.js';
import type { Graph, Node } from './graph.js';
import type { RemoteRead } from './others.js';
import { Packing } from './pack.js';
import { type Program, passOf, type Write } from './program.js';
import { RowTotal, type Summary } from './totals.js';
import type { Visits } from './visits.js';
import { workspaces } from './workspace.js';

/** What a kernel runs over. */
export interface Setting {
  readonly core: Core;
  /** Its matches in ascending order. */
  readonly matches: Column;
  /** The link that it goes `byDepth` of, or null. */
  readonly depthLink: unknown;
  /** Its matches by depth. */
  readonly byDepth: () => Column;
}

/** What a kernel's `build` has said to do. */
export interface Statements {
  /** By what they load. */
  readonly variables: Map<Node, Variable>;
  flag: Node | null;
  readonly packs: { array: NumberArray; nodes: Node[]; isFloat: boolean }[];
  packsWhere: Node | null;
}

/** Turns a kernel's statements into passes. */
export class Assembler {
  private readonly graph: Graph;
  private readonly written = new Set<Store>();
  /** The f32 nodes, other than loads, whose NaNs have the same bits on every host. */
  private readonly settled = new Set<Node>();
  private scratchCount = 0;
  /** The writes of the last survey, and of the main pass. */
  private readonly early: Write[] = [];
  private readonly late: Write[] = [];

  constructor(
    private readonly build: Build,
    private readonly setting: Setting,
    private readonly reads: ReadonlyMap<Node, RemoteRead>,
  ) {
    this.graph = build.graph;
  }

  scratch(): Column {
    return workspaces.of(this.setting.core).scratchColumn(this.scratchCount++);
  }

  /** Where `condition` does not hold, the variable keeps every bit. */
  assign(variable: Variable, stored: Node, condition: Node | null): void {
    const g = this.graph;
    const settle = (node: Node): Node =>
      variable.scalar.format.type === 'f32' && this.makesNaN(node)
        ? g.op('bits.or', node, g.op('bits.not', g.op('f32.equal', node, node)))
        : node;
    variable.stored = condition ? g.select(condition, settle(stored), settle(variable.stored)) : stored;
    if (condition) this.settled.add(variable.stored);
    this.written.add(variable.store);
  }

  program(said: Statements, visits: Visits, summaries: [string, Summary][]): Program {
    const { graph: g, early, late, setting } = this;
    for (const { loaded, stored, scalar } of said.variables.values()) {
      const makesNaN = scalar.format.type === 'f32' && this.makesNaN(stored);
      if (stored !== loaded) late.push({ column: loaded.column as Column, index: g.slot, node: stored, makesNaN });
    }
    const changed = [...this.reads].filter(([node, { column }]) => node.visit === 0 && this.isWritten(column));
    const fresh = new Set(changed.filter(([, { isParent }]) => isParent).map(([node]) => node));
    const needsParent = (nodes: readonly Node[]): boolean => g.neededFor(nodes).some((node) => fresh.has(node));
    const isByDepth = fresh.size > 0;
    const totals = new Map(summaries.map(([name, summary]) => [name, this.total(summary)]));
    const packing = this.packing(said, isByDepth, needsParent);

    // Another row may have overwritten these by the time that the main pass would read them.
    const stale = new Set(changed.map(([node]) => node).filter((node) => !fresh.has(node)));
    const results = [...late.map(({ node }) => node), ...(said.flag ? [said.flag] : [])];
    const saved = g.neededFor(results, (node) => stale.has(node)).filter((node) => stale.has(node));
    const reading = g.substitute(results, new Map(saved.map((node) => [node, g.load(this.keep(early, node), g.slot)])));

    const surveys = [...visits.surveys];
    if (early.length > 0) surveys.push({ pass: passOf(g, setting.matches, early), grid: null, sorter: null });
    if (surveys.some(({ pass }) => needsParent(pass.nodes))) throwNeedsParent();
    const writes = late.map((write) => ({ ...write, node: reading(write.node) }));
    const main = passOf(
      g,
      isByDepth ? setting.byDepth() : setting.matches,
      writes,
      null,
      said.flag && reading(said.flag),
    );
    return { surveys, main, written: [...this.written], totals, packing, isByDepth };
  }

  private makesNaN(node: Node): boolean {
    return node.op !== 'load' && !this.settled.has(node);
  }

  private isWritten({ array, offset }: Column): boolean {
    return this.late.some(({ column }) => column.array === array && column.offset === offset);
  }

  /** Has a pass write the node to a scratch column, by slot. */
  private keep(writes: Write[], node: Node): Column {
    const column = this.scratch();
    writes.push({ column, index: this.graph.slot, node, makesNaN: false });
    return column;
  }

  private total(summary: Summary): RowTotal {
    const { method, type, value, where } = summary.resolve(this.build);
    const kept = (node: Node): Int32Array => this.keep(this.late, node).array as Int32Array;
    const isSum = method === 'sum';
    const values = kept(isSum && where ? this.graph.op('bits.and', value, where) : value);
    return new RowTotal(method, type, values, isSum ? null : where && kept(where), this.setting.core.entities.handles);
  }

  private packing(
    { packs, packsWhere }: Statements,
    isByDepth: boolean,
    needsParent: (nodes: Node[]) => boolean,
  ): Packing | null {
    const g = this.graph;
    if (packs.length === 0) return null;
    const isLate = packsWhere !== null && needsParent([packsWhere]);
    const after = isLate ? this.keep(this.late, packsWhere) : null;
    const before = packsWhere && !isLate ? this.keep(this.early, packsWhere) : null;
    const places = before ?? (isByDepth ? this.scratch() : null);
    const index = places ? g.load(places, g.slot) : g.place;
    for (const { array, nodes, isFloat } of packs) {
      nodes.forEach((node, offset) => {
        const column = columnOf(array, nodes.length, offset);
        this.late.push({ column, index, node, makesNaN: isFloat && this.makesNaN(node), isOptional: before !== null });
      });
    }
    const targets = packs.map(({ array, nodes }) => ({ array, stride: nodes.length }));
    const arrayOf = (column: Column | null): Int32Array | null => column && (column.array as Int32Array);
    return new Packing(targets, arrayOf(places), arrayOf(before), arrayOf(after));
  }
}
