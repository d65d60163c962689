import { Extent, Header } from '../../common/cells.js';
import { columnOf } from '../graph.js';
import type { CellWalk } from '../program.js';
import { type Code, doWhile, get, int, LANES, lane, Op, Simd, set, shuffle, simd, when } from './encoder.js';
import { Local, least, update } from './locals.js';
import { loadOne, type Values } from './values.js';

/** Four rows search together unless their joint box is wider than this many times the first's, and some more cells. */
const WIDER = 4;
const MORE_CELLS = 32;

/** The least or the greatest lane. */
function across(vector: Code, op: Simd): Code {
  const half = get(Local.Temporary);
  return [
    set(Local.Temporary, [vector, shuffle(vector, vector, [2, 3, 0, 1]), simd(op)]),
    lane([half, shuffle(half, half, [1, 0, 3, 2]), simd(op)], 0),
  ];
}

/**
 * Runs `turn` with `Local.Entry` at each entry in a box that holds the boxes of all four rows, as `Runs` would. A row
 * meets its neighbours in the same order whatever rows it goes with. If their boxes are far apart, only the first row is
 * settled, and `Local.Step` says so.
 */
export function walkCells({ sorter: { cells }, low, high }: CellWalk, values: Values, turn: Code): Code {
  const header = (at: Header): Code => loadOne(columnOf(cells.header), int(at));
  const startOfBucket = (bucket: Code): Code => loadOne(columnOf(cells.starts), bucket);
  const buckets = [header(Header.Mask), int(1), Op.Add];
  const axes = low.map((_, axis) => axis);

  type Extents = (axis: number) => Code;
  const joint: Extents = (axis) => [get(Local.High + axis), get(Local.Low + axis), Op.Sub];
  const ofLane =
    (i: number): Extents =>
    (axis) => [lane(values.read(high[axis]), i), lane(values.read(low[axis]), i), Op.Sub];
  const widest = (extent: Code): Code => loadOne(columnOf(cells.widest), least(extent, int(Extent.Span)));
  const fits = (extents: Extents): Code =>
    axes.slice(1).map((axis) => [extents(0), widest(extents(axis)), Op.Less, axis > 1 ? Op.And : []]);
  const setBox = (lowOf: Extents, highOf: Extents): Code =>
    axes.map((axis) => [set(Local.Low + axis, lowOf(axis)), set(Local.High + axis, highOf(axis))]);

  const isNarrow = [
    joint(0),
    int(MORE_CELLS),
    Op.Sub,
    int(Math.log2(WIDER)),
    Op.ShiftRight,
    ofLane(0)(0),
    Op.LessEqual,
  ];
  const anyOtherFits = LANES.slice(1).map((i) => [fits(ofLane(i)), i > 1 ? Op.Or : []]);
  const firstAlone = setBox(
    (axis) => lane(values.read(low[axis]), 0),
    (axis) => lane(values.read(high[axis]), 0),
  );
  const whole = setBox(
    () => int(0),
    (axis) => (axis === 0 ? header(Header.Mask) : int(0)),
  );
  const choose = [
    setBox(
      (axis) => across(values.read(low[axis]), Simd.IntMin),
      (axis) => across(values.read(high[axis]), Simd.IntMax),
    ),
    when(
      [fits(joint), isNarrow, Op.And, Op.IsZero],
      [
        set(Local.Step, int(1)),
        when(fits(ofLane(0)), firstAlone, [whole, when([anyOtherFits, Op.IsZero], set(Local.Step, int(4)))]),
      ],
    ),
  ];

  const isLeft = [get(Local.Entry), get(Local.EntryEnd), Op.Less];
  // A row that goes past the last bucket goes on at the first.
  const run = [
    set(Local.Entry, startOfBucket(get(Local.Bucket))),
    set(Local.EntryEnd, startOfBucket(least(get(Local.BucketEnd), buckets))),
    when(isLeft, doWhile([turn, update(Local.Entry, Op.Add, int(1))], isLeft)),
    set(Local.Bucket, int(0)),
    update(Local.BucketEnd, Op.Sub, buckets),
  ];
  const layer = axes.length > 2 ? [get(Local.Low + 2), header(Header.StrideZ), Op.Mul, Op.Add] : [];
  const row = [
    set(Local.Bucket, [get(Local.Low), get(Local.Y), header(Header.StrideY), Op.Mul, Op.Add, layer]),
    update(Local.Bucket, Op.And, header(Header.Mask)),
    set(Local.BucketEnd, [get(Local.Bucket), joint(0), Op.Add, int(1), Op.Add]),
    doWhile(run, [int(0), get(Local.BucketEnd), Op.Less]),
  ];
  const upTo = (counter: number, last: number, body: Code): Code =>
    doWhile([body, update(counter, Op.Add, int(1))], [get(counter), get(last), Op.LessEqual]);
  const rows = [set(Local.Y, get(Local.Low + 1)), upTo(Local.Y, Local.High + 1, row)];
  return [choose, axes.length > 2 ? upTo(Local.Low + 2, Local.High + 2, rows) : rows];
}
