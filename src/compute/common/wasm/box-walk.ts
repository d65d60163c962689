import { type Cells, Extent, Header } from '../cells.js';
import { columnOf } from '../column.js';
import { loadAt, loadOne } from './access.js';
import { type Code, doWhile, get, int, Op, set, when } from './encoder.js';
import { Local, least, update } from './locals.js';

/** By axis, how many cells a box reaches beyond its first. */
export type Extents = (axis: number) => Code;

/** Those of the box in hand. */
export const extentOf: Extents = (axis) => [get(Local.High + axis), get(Local.Low + axis), Op.Sub];

/** Whether no two rows of such a box share a bucket. */
export function fits({ axes, widest }: Cells, extents: Extents): Code {
  const widestFor = (extent: Code): Code => loadOne(columnOf(widest), least(extent, int(Extent.Span)));
  return axes.slice(1).map((_, i) => [extents(0), widestFor(extents(i + 1)), Op.Less, i > 0 ? Op.And : []]);
}

export function setBox({ axes }: Cells, lowOf: Extents, highOf: Extents): Code {
  return axes.map((_, axis) => [set(Local.Low + axis, lowOf(axis)), set(Local.High + axis, highOf(axis))]);
}

/** Makes the box one row of all the buckets. */
export function setWholeBox(cells: Cells): Code {
  return setBox(
    cells,
    () => int(0),
    (axis) => (axis === 0 ? loadAt(cells.header, Header.Mask) : int(0)),
  );
}

/** Runs `turn` with `Local.Entry` at every `step`th entry of each run in the box in hand, in the order of `Runs`. */
export function walkBox({ header, starts, dimensions }: Cells, step: number, turn: Code): Code {
  const startOf = (bucket: Code): Code => loadOne(columnOf(starts), bucket);
  const isLeft = [get(Local.Entry), get(Local.EntryEnd), Op.Less];
  // A row that goes past the last bucket goes on at the first.
  const run = [
    set(Local.Entry, startOf(get(Local.Bucket))),
    set(Local.EntryEnd, startOf(least(get(Local.BucketEnd), get(Local.Buckets)))),
    when(isLeft, doWhile([turn, update(Local.Entry, Op.Add, int(step))], isLeft)),
    set(Local.Bucket, int(0)),
    update(Local.BucketEnd, Op.Sub, get(Local.Buckets)),
  ];
  const layer = dimensions > 2 ? [get(Local.Low + 2), loadAt(header, Header.StrideZ), Op.Mul, Op.Add] : [];
  const row = [
    set(Local.Bucket, [get(Local.Low), get(Local.Y), loadAt(header, Header.StrideY), Op.Mul, Op.Add, layer]),
    update(Local.Bucket, Op.And, [get(Local.Buckets), int(1), Op.Sub]),
    set(Local.BucketEnd, [get(Local.Bucket), extentOf(0), Op.Add, int(1), Op.Add]),
    doWhile(run, [int(0), get(Local.BucketEnd), Op.Less]),
  ];
  const upTo = (counter: number, last: number, body: Code): Code =>
    doWhile([body, update(counter, Op.Add, int(1))], [get(counter), get(last), Op.LessEqual]);
  const rows = [set(Local.Y, get(Local.Low + 1)), upTo(Local.Y, Local.High + 1, row)];
  return [
    set(Local.Buckets, [loadAt(header, Header.Mask), int(1), Op.Add]),
    dimensions > 2 ? upTo(Local.Low + 2, Local.High + 2, rows) : rows,
  ];
}
