// Which cells and buckets things are in, as nodes. `common/cell-sorter.ts` works out the same in plain code.

import type { CellSorter } from '../common/cell-sorter.js';
import { type Cells, Extent, Header } from '../common/cells.js';
import { type Column, columnOf } from '../common/column.js';
import type { Graph, Node } from './graph.js';
import { confine } from './maths.js';
import type { CellWalk } from './program.js';

/** A search reaches this much beyond its radius, so that no rounding leaves a neighbour's cell out. */
const MARGIN = 1 + 2 ** -20;
const UNDERFLOW = 1e-18;

const header = (g: Graph, cells: Cells, at: number): Node => g.load(columnOf(cells.header), g.int(at));

/** The entries' slots, as the list of a pass. */
export const rowsOf = ({ slots }: Cells): Column => ({ ...columnOf(slots), isShuffled: true });

function cellOf(g: Graph, { scale }: Cells, x: Node): Node {
  return g.op('f32.toI32', g.op('f32.floor', confine(g, g.op('f32.mul', x, scale), -Extent.Cell, Extent.Cell)));
}

function bucketOf(g: Graph, cells: Cells, position: readonly Node[]): Node {
  const sum = position
    .map((x) => cellOf(g, cells, x))
    .reduce((all, cell, axis) => g.op('int.add', all, g.op('int.mul', cell, header(g, cells, axis))));
  return g.op('bits.and', sum, header(g, cells, Header.Mask));
}

export function isFinitePoint(g: Graph, position: readonly Node[]): Node {
  return position.map((x) => g.op('f32.less', g.op('f32.abs', x), Infinity)).reduce((a, b) => g.op('bits.and', a, b));
}

/**
 * The cells that a row's search covers, if it `searches`. The box is moved so that the row's own cell is (its bucket, 0,
 * 0), which leaves it the same buckets. Rows that are close in the list then have boxes that are close, wherever they are.
 */
export function boxAround(g: Graph, sorter: CellSorter, here: Node[], radiusSquared: Node, searches: Node): CellWalk {
  const { cells } = sorter;
  const radius = g.op('f32.add', g.op('f32.mul', g.op('f32.sqrt', radiusSquared), MARGIN), UNDERFLOW);
  const reach = g.op('bits.and', radius, searches);
  const [x, ...others] = here.map((own) => cellOf(g, cells, own));
  const origin = [g.op('int.sub', x, bucketOf(g, cells, here)), ...others];
  const side = (op: 'f32.add' | 'f32.sub'): Node[] =>
    here.map((own, axis) => g.op('int.sub', cellOf(g, cells, g.op(op, own, reach)), origin[axis]));
  return { sorter, low: side('f32.sub'), high: side('f32.add') };
}
