import { type CellSorter, SPARE_STARTS } from '../../common/cell-sorter.js';
import { Entry } from '../../common/cells.js';
import { type Column, columnOf } from '../graph.js';
import { type Code, doWhile, get, int, Op, type Routine, Simd, set, shuffle, simd, when } from './encoder.js';
import { Local, update } from './locals.js';
import { loadOne, scaled, startOf } from './values.js';

// The parts of a `CellSorter`'s update that one thread has to do. Both take the length of the list as `Local.To`.

const routineOf = (body: Code): Routine => ({ body, ints: Local.Mask, vectors: Local.Free - Local.Mask });

/** Runs `body` with `Local.Place` at each multiple of `step` below `end`. */
function upTo(end: Code, step: number, body: Code): Code {
  const isLeft = [get(Local.Place), end, Op.Less];
  return [set(Local.Place, int(0)), when(isLeft, doWhile([body, update(Local.Place, Op.Add, int(step))], isLeft))];
}

const place = get(Local.Place);
const loadVector = (column: Column, index: Code): Code => [scaled(column, index), simd(Simd.Load), startOf(column)];
const storeVector = (column: Column, index: Code, value: Code): Code => [
  scaled(column, index),
  value,
  simd(Simd.Store),
  startOf(column),
];

/** Sets `answer[0]` to whether anything has moved. */
export function checkRoutine({ positions, seen }: CellSorter, list: Column, answer: Int32Array): Routine {
  const say = (moved: number): Code => [int(0), int(moved), Op.Store, startOf(columnOf(answer))];
  const differences = positions.axes.map((axis, i) => [
    loadOne(columnOf(axis, positions.stride), get(Local.Slot)),
    loadOne(columnOf(seen, Entry.Length, Entry.Position + i), place),
    Op.Xor,
    i > 0 ? Op.Or : [],
  ]);
  const check = [set(Local.Slot, loadOne(list, place)), when(differences, [say(1), Op.Return])];
  return routineOf([upTo(get(Local.To), 1, check), say(0)]);
}

/** The counting sort, from `seen`. `Local.From` is the number of buckets. */
export function sortRoutine({ cells, seen, places }: CellSorter, list: Column): Routine {
  const starts = columnOf(cells.starts);
  const records = columnOf(seen, Entry.Length);
  const length = [get(Local.From), int(SPARE_STARTS), Op.Add];
  const [sums, carried, zero] = [0, 1, 2].map((i) => get(Local.Temporary + i));
  /** Adds one to `starts[bucket + ahead]`, and leaves what it held in `Local.Entry`. */
  const bump = (ahead: number): Code => {
    const cell = startOf(starts, 4 * ahead);
    return [
      set(Local.Bucket, scaled(starts, loadOne(records, place))),
      set(Local.Entry, [get(Local.Bucket), Op.Load, cell]),
      [get(Local.Bucket), get(Local.Entry), int(1), Op.Add, Op.Store, cell],
    ];
  };
  const addTo = (local: number, vector: Code): Code => set(local, [get(local), vector, simd(Simd.IntAdd)]);
  const accumulate = [
    set(Local.Temporary, loadVector(starts, place)),
    addTo(Local.Temporary, shuffle(zero, sums, [3, 4, 5, 6])),
    addTo(Local.Temporary, shuffle(zero, sums, [2, 3, 4, 5])),
    storeVector(starts, place, [sums, carried, simd(Simd.IntAdd)]),
    addTo(Local.Temporary + 1, shuffle(sums, sums, [3, 3, 3, 3])),
  ];
  const entry = [loadVector(records, place), loadOne(list, place), simd(Simd.ReplaceLane), Entry.Slot];
  const notePlace = [
    scaled(columnOf(places), loadOne(list, place)),
    get(Local.Entry),
    Op.Store,
    startOf(columnOf(places)),
  ];
  return routineOf([
    upTo(length, 4, storeVector(starts, place, zero)),
    upTo(get(Local.To), 1, bump(2)),
    upTo(length, 4, accumulate),
    upTo(get(Local.To), 1, [
      bump(1),
      notePlace,
      storeVector(columnOf(cells.entries, Entry.Length), get(Local.Entry), entry),
    ]),
  ]);
}
