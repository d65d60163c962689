// The loops of `common/search.ts`, four entries at a time. They take the same steps, in doubles, so they find the same.

import type { Arena } from '../../../internal/data.js';
import type { Cells } from '../../common/cells.js';
import { columnOf } from '../../common/column.js';
import { Answer, Given, MARGIN, type Scans } from '../../common/search.js';
import { loadOne, loadVector, scaled, startOf, storeOne, storeVector } from '../../common/wasm/access.js';
import { extentOf, fits, setWholeBox, walkBox } from '../../common/wasm/box-walk.js';
import {
  type Code,
  doWhile,
  get,
  int,
  LANES,
  lane,
  Op,
  offset,
  Simd,
  set,
  simd,
  vector,
  when,
} from '../../common/wasm/encoder.js';
import { dropLowestBit, Local, least, routineOf, update } from '../../common/wasm/locals.js';
import { compile } from '../../common/wasm/module.js';
import { cellsOf } from './sort.js';

// The vectors of a scan. Each holds two doubles.
/** By axis. */
const POINT: number = Local.Free;
/** The square of the distance that an entry must be within. */
const LIMIT = POINT + 3;
/** The squares of the distances of the four entries in hand, in two halves. */
const SQUARES = LIMIT + 1;
const VECTORS = 6;

/** In `given`, after what a search puts there, room for those squares. */
const KEPT = Given.Length;

const doubles = (a: number, b: number): Code => vector(Float64Array.of(a, b));
const temporary = get(Local.Temporary);

class Scanner {
  readonly given: Float64Array;
  readonly answer: Int32Array;
  /** For each value of four bits, the bytes that move the lanes of those that are set to the front. */
  readonly compactors: Int32Array;

  constructor(
    arena: Arena,
    private readonly cells: Cells,
    private readonly found: Int32Array,
  ) {
    this.given = arena.allocate(Float64Array, KEPT + 4);
    this.answer = arena.allocate(Int32Array, Answer.Length);
    this.compactors = arena.allocate(Int32Array, 16 * 4);
    for (let bits = 0; bits < 16; bits++) {
      const bytes = LANES.filter((i) => bits & (1 << i)).map((i) => 0x0302_0100 + i * 0x0404_0404);
      this.compactors.set(bytes, 4 * bits);
    }
  }

  /** Lists the slots in `found`, and may write three more. */
  ball(): Code {
    const slots = loadVector(columnOf(this.cells.slots), get(Local.Entry));
    const kept = [slots, loadVector(columnOf(this.compactors, 4), get(Local.Bits)), simd(Simd.Swizzle)];
    const turn = [
      storeVector(columnOf(this.found), get(Local.Hits), kept),
      update(Local.Hits, Op.Add, [get(Local.Bits), Op.CountBits]),
    ];
    return this.scan(0, turn);
  }

  closest(): Code {
    const { given } = this;
    const holds = (comparison: Simd): Code => [temporary, get(LIMIT), simd(comparison), simd(Simd.SignBits64)];
    const isLower = [get(Local.Slot), get(Local.Hits), Op.LessUnsigned];
    const isBetter = [holds(Simd.DoubleLess), holds(Simd.DoubleLessEqual), isLower, Op.And, Op.Or];
    const each = [
      set(Local.Row, [get(Local.Bits), Op.TrailingZeros]),
      set(Local.Slot, loadOne(columnOf(this.cells.slots), [get(Local.Entry), get(Local.Row), Op.Add])),
      set(Local.Temporary, this.loadGiven([get(Local.Row), int(KEPT), Op.Add])),
      when(isBetter, [set(LIMIT, temporary), set(Local.Hits, get(Local.Slot))]),
      dropLowestBit(Local.Bits),
    ];
    const keep = [0, 1].map((half) => [
      int(8 * KEPT + 16 * half),
      get(SQUARES + half),
      simd(Simd.Store),
      offset(given.byteOffset),
    ]);
    return this.scan(-1, when(get(Local.Bits), [keep, doWhile(each, get(Local.Bits))]));
  }

  private loadGiven(index: Code): Code {
    return [index, int(8), Op.Mul, simd(Simd.LoadSplat64), offset(this.given.byteOffset)];
  }

  private say(at: Answer, value: Code): Code {
    return storeOne(columnOf(this.answer), int(at), value);
  }

  /** Runs `turn` with a bit in `Local.Bits` for each entry in hand that is within the limit. It answers with `Local.Hits`. */
  private scan(ifNone: number, turn: Code): Code {
    const { cells } = this;
    const reach = [this.loadGiven(int(Given.Reach)), doubles(-MARGIN, MARGIN), simd(Simd.DoubleMul)];
    const box = cells.axes.map((_, axis) => [
      set(POINT + axis, this.loadGiven(int(Given.Low + axis))),
      set(Local.Temporary, [
        get(POINT + axis),
        reach,
        simd(Simd.DoubleAdd),
        doubles(cells.scale, cells.scale),
        simd(Simd.DoubleMul),
        simd(Simd.Demote),
      ]),
      set(Local.Temporary, cellsOf(temporary)),
      set(Local.Low + axis, lane(temporary, 0)),
      set(Local.High + axis, lane(temporary, 1)),
    ]);
    const radius = this.loadGiven(int(Given.Radius));
    const whole = [setWholeBox(cells), set(LIMIT, [radius, radius, simd(Simd.DoubleMul)])];
    const reachSquared = [this.loadGiven(int(Given.Reach)), this.loadGiven(int(Given.Reach)), simd(Simd.DoubleMul)];
    return [
      this.say(Answer.IsWhole, int(1)),
      box,
      when(fits(cells, extentOf), [this.say(Answer.IsWhole, int(0)), set(LIMIT, reachSquared)], whole),
      set(Local.Hits, int(ifNone)),
      walkBox(cells, 4, [this.measure(), turn]),
      this.say(Answer.Found, get(Local.Hits)),
    ];
  }

  private measure(): Code {
    const halves = [0, 1].map((half) => {
      const squares = this.cells.axes.map((array, axis) => {
        const column = columnOf(array);
        const two = [
          scaled(column, get(Local.Entry)),
          simd(Simd.LoadTwoLanes),
          startOf(column, 8 * half),
          simd(Simd.Promote),
        ];
        const along = set(Local.Temporary, [two, get(POINT + axis), simd(Simd.DoubleSub)]);
        return [along, temporary, temporary, simd(Simd.DoubleMul), axis > 0 ? simd(Simd.DoubleAdd) : []];
      });
      const isWithin = [get(SQUARES + half), get(LIMIT), simd(Simd.DoubleLessEqual), simd(Simd.SignBits64)];
      return [set(SQUARES + half, squares), isWithin, int(2 * half), Op.ShiftLeft];
    });
    const left = least([get(Local.EntryEnd), get(Local.Entry), Op.Sub], int(4));
    return set(Local.Bits, [halves, Op.Or, int(1), left, Op.ShiftLeft, int(1), Op.Sub, Op.And]);
  }
}

/** Null where WebAssembly cannot be had. */
export function wasmScans(arena: Arena, cells: Cells, found: Int32Array): Scans | null {
  const scanner = new Scanner(arena, cells, found);
  const { given, answer, compactors } = scanner;
  const arrays = [
    given,
    answer,
    compactors,
    found,
    cells.header,
    cells.starts,
    cells.widest,
    cells.slots,
    ...cells.axes,
  ];
  const emit = () => [scanner.ball(), scanner.closest()].map((body) => routineOf(body, VECTORS));
  const compiled = compile(arena, arrays, emit);
  return compiled && { given, answer, ball: compiled.routines[0], closest: compiled.routines[1] };
}
