import type { Arena } from '../../../internal/data.js';
import { type CellSorter, type Sorting, SPARE_STARTS } from '../../common/cell-sorter.js';
import { Extent, Header } from '../../common/cells.js';
import { columnOf } from '../../common/column.js';
import type { MatchList } from '../../common/match-list.js';
import type { Compiled, Threads } from '../../common/threads.js';
import {
  gather,
  loadAt,
  loadOne,
  loadVector,
  scaled,
  startOf,
  storeOne,
  storeVector,
} from '../../common/wasm/access.js';
import {
  type Code,
  doWhile,
  get,
  int,
  LANES,
  Op,
  offset,
  Simd,
  set,
  shuffle,
  simd,
  vector,
  when,
} from '../../common/wasm/encoder.js';
import { Local, least, routineOf, update } from '../../common/wasm/locals.js';
import { compile } from '../../common/wasm/module.js';

/** The routines of a sort. Threads can share the two that take a range. */
const enum Step {
  Check,
  FindBuckets,
  Place,
  CopyPositions,
}

const enum Passed {
  /** The address of the list of slots. */
  List,
  HasMoved,
  Length,
}

/** A few microseconds of rows. */
const CHUNK = 2048;

const place = get(Local.Place);
const floats = (value: number): Code => vector(new Float32Array(4).fill(value));

/** Runs `body` with `Local.Place` at every `step`th number from `start` and below `end`. */
function upTo(start: Code, end: Code, step: number, body: Code): Code {
  const isLeft = [place, end, Op.Less];
  return [set(Local.Place, start), when(isLeft, doWhile([body, update(Local.Place, Op.Add, int(step))], isLeft))];
}

const listed = (at: number): Code => [place, int(4), Op.Mul, get(Local.At), Op.Add, Op.Load, offset(4 * at)];

/** The cells that four f32s are in, once they have been scaled. */
export function cellsOf(values: Code): Code {
  const confined = [values, floats(-Extent.Cell), simd(Simd.FloatGreater), floats(Extent.Cell), simd(Simd.FloatLesser)];
  return [confined, simd(Simd.FloatFloor), simd(Simd.FloatToInt)];
}

function check({ positions, cells, places }: CellSorter, passed: Int32Array): Code {
  const say = (moved: number): Code => storeOne(columnOf(passed), int(Passed.HasMoved), int(moved));
  const differences = positions.axes.map((axis, i) => [
    loadOne(columnOf(axis, positions.stride), get(Local.Slot)),
    loadOne(columnOf(cells.axes[i]), get(Local.Entry)),
    Op.Xor,
    i > 0 ? Op.Or : [],
  ]);
  const turn = [
    set(Local.Slot, listed(0)),
    set(Local.Entry, loadOne(columnOf(places), get(Local.Slot))),
    when(differences, [say(1), Op.Return]),
  ];
  return [upTo(int(0), get(Local.To), 1, turn), say(0)];
}

/** The last turn goes back over some rows, so that it has four. */
function findBuckets({ positions, cells, buckets }: CellSorter): Code {
  const [value, sum, isInCell] = LANES.map((i) => Local.Temporary + i);
  const header = (at: number): Code => [loadAt(cells.header, at), simd(Simd.Splat)];
  const axes = positions.axes.map((axis, i) => {
    const cell = cellsOf([get(value), floats(cells.scale), simd(Simd.FloatMul)]);
    const isNumber = [get(value), simd(Simd.FloatAbs), floats(Infinity), simd(Simd.FloatLess)];
    return [
      set(
        value,
        gather(columnOf(axis, positions.stride), (lane) => get(Local.Slot + lane)),
      ),
      set(sum, i === 0 ? cell : [cell, header(i), simd(Simd.IntMul), get(sum), simd(Simd.IntAdd)]),
      set(isInCell, i === 0 ? isNumber : [isNumber, get(isInCell), simd(Simd.And)]),
    ];
  });
  const nowhere = [loadAt(cells.header, Header.Mask), int(1), Op.Add, simd(Simd.Splat)];
  const bucket = [get(sum), header(Header.Mask), simd(Simd.And), nowhere, get(isInCell), simd(Simd.Select)];
  return upTo(get(Local.From), get(Local.To), 4, [
    set(Local.Place, least(place, [get(Local.To), int(4), Op.Sub])),
    LANES.map((lane) => set(Local.Slot + lane, listed(lane))),
    axes,
    storeVector(columnOf(buckets), place, bucket),
  ]);
}

/** The counting sort, from `buckets` to the entries' slots and `places`. `Local.From` is the number of buckets. */
function placeAll({ cells, buckets, places }: CellSorter): Code {
  const starts = columnOf(cells.starts);
  const length = [get(Local.From), int(SPARE_STARTS), Op.Add];
  const [sums, carried, zero] = [0, 1, 2].map((i) => get(Local.Temporary + i));
  /** Adds one to `starts[bucket + ahead]`, and leaves what it held in `Local.Entry`. */
  const bump = (ahead: number): Code => {
    const cell = startOf(starts, 4 * ahead);
    return [
      set(Local.Bucket, scaled(starts, loadOne(columnOf(buckets), place))),
      set(Local.Entry, [get(Local.Bucket), Op.Load, cell]),
      [get(Local.Bucket), get(Local.Entry), int(1), Op.Add, Op.Store, cell],
    ];
  };
  const addTo = (local: number, more: Code): Code => set(local, [get(local), more, simd(Simd.IntAdd)]);
  const accumulate = [
    set(Local.Temporary, loadVector(starts, place)),
    addTo(Local.Temporary, shuffle(zero, sums, [3, 4, 5, 6])),
    addTo(Local.Temporary, shuffle(zero, sums, [2, 3, 4, 5])),
    storeVector(starts, place, [sums, carried, simd(Simd.IntAdd)]),
    addTo(Local.Temporary + 1, shuffle(sums, sums, [3, 3, 3, 3])),
  ];
  const put = [
    set(Local.Slot, listed(0)),
    storeOne(columnOf(cells.slots), get(Local.Entry), get(Local.Slot)),
    storeOne(columnOf(places), get(Local.Slot), get(Local.Entry)),
  ];
  return [
    upTo(int(0), length, 4, storeVector(starts, place, zero)),
    upTo(int(0), get(Local.To), 1, bump(2)),
    upTo(int(0), length, 4, accumulate),
    upTo(int(0), get(Local.To), 1, [bump(1), put]),
  ];
}

function copyPositions({ positions, cells }: CellSorter): Code {
  return upTo(get(Local.From), get(Local.To), 1, [
    set(Local.Slot, loadOne(columnOf(cells.slots), place)),
    positions.axes.map((axis, i) =>
      storeOne(columnOf(cells.axes[i]), place, loadOne(columnOf(axis, positions.stride), get(Local.Slot))),
    ),
  ]);
}

class WasmSorting implements Sorting {
  constructor(
    private readonly arena: Arena,
    private readonly compiled: Compiled,
    private readonly passed: Int32Array,
  ) {}

  takes({ slots, count }: MatchList): boolean {
    return count >= 4 && this.arena.wasmBuffers.has(slots.buffer);
  }

  hasMoved({ slots, count }: MatchList): boolean {
    this.passed[Passed.List] = slots.byteOffset;
    this.compiled.routines[Step.Check](0, count);
    return this.passed[Passed.HasMoved] !== 0;
  }

  sort({ slots, count }: MatchList, buckets: number, threads: Threads | null): void {
    this.passed[Passed.List] = slots.byteOffset;
    this.spread(Step.FindBuckets, count, threads);
    this.compiled.routines[Step.Place](buckets, count);
    this.spread(Step.CopyPositions, count, threads);
  }

  private spread(step: Step, count: number, threads: Threads | null): void {
    if (threads === null) this.compiled.routines[step](0, count);
    else threads.spread(this.compiled, step, 0, count, CHUNK);
  }
}

/** A sorter's update in WebAssembly, or null where that cannot be had. */
export function wasmSorting(arena: Arena, sorter: CellSorter): Sorting | null {
  const { positions, cells, buckets, places } = sorter;
  const passed = arena.allocate(Int32Array, Passed.Length);
  const arrays = [...positions.axes, ...cells.axes, cells.header, cells.starts, cells.slots, buckets, places, passed];
  const compiled = compile(arena, arrays, () =>
    [check(sorter, passed), findBuckets(sorter), placeAll(sorter), copyPositions(sorter)].map((body) =>
      routineOf([set(Local.At, loadAt(passed, Passed.List)), body]),
    ),
  );
  return compiled && new WasmSorting(arena, compiled, passed);
}
