import { type Extents, extentOf, fits, setBox, setWholeBox, walkBox } from '../../common/wasm/box-walk.js';
import { type Code, get, int, LANES, lane, Op, Simd, set, shuffle, simd, when } from '../../common/wasm/encoder.js';
import { Local } from '../../common/wasm/locals.js';
import type { CellWalk } from '../program.js';
import type { Values } from './values.js';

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
  const ofLane =
    (i: number): Extents =>
    (axis) => [lane(values.read(high[axis]), i), lane(values.read(low[axis]), i), Op.Sub];
  const isNarrow = [
    extentOf(0),
    int(MORE_CELLS),
    Op.Sub,
    int(Math.log2(WIDER)),
    Op.ShiftRight,
    ofLane(0)(0),
    Op.LessEqual,
  ];
  const anyOtherFits = LANES.slice(1).map((i) => [fits(cells, ofLane(i)), i > 1 ? Op.Or : []]);
  const joint = setBox(
    cells,
    (axis) => across(values.read(low[axis]), Simd.IntMin),
    (axis) => across(values.read(high[axis]), Simd.IntMax),
  );
  const firstAlone = setBox(
    cells,
    (axis) => lane(values.read(low[axis]), 0),
    (axis) => lane(values.read(high[axis]), 0),
  );
  const whole = [setWholeBox(cells), when([anyOtherFits, Op.IsZero], set(Local.Step, int(4)))];
  const apart = [set(Local.Step, int(1)), when(fits(cells, ofLane(0)), firstAlone, whole)];
  return [joint, when([fits(cells, extentOf), isNarrow, Op.And, Op.IsZero], apart), walkBox(cells, 1, turn)];
}
