import type { Column } from '../../common/column.js';
import { gather, isPacked, loadOne, loadSplat, loadVector, scaled, startOf } from '../../common/wasm/access.js';
import {
  atomicOr,
  type Code,
  doWhile,
  get,
  int,
  LANES,
  lane,
  Op,
  Simd,
  set,
  shuffle,
  simd,
  when,
} from '../../common/wasm/encoder.js';
import { Local, least, update, Ways } from '../../common/wasm/locals.js';
import { isUniform, type Node } from '../graph.js';
import type { Loop, Pass, Write } from '../program.js';
import type { SlotBits } from '../workspace.js';
import { walkCells } from './cell-walk.js';
import type { Values } from './values.js';

/** By the bytes of an element. */
const LANE_STORES = [0, Simd.StoreLane8, Simd.StoreLane16, 0, Simd.StoreLane];

const MOST_NODES_IN_TURN = 1000;

/** Turns four vectors about their diagonal. `take` is given each of the results. */
function transpose(vectors: Code[], take: (index: number, vector: Code) => Code): Code {
  const halves = LANES.map((i) => shuffle(vectors[i & 2], vectors[(i & 2) + 1], i & 1 ? [2, 6, 3, 7] : [0, 4, 1, 5]));
  const half = (index: number): Code => get(Local.Temporary + index);
  return [
    halves.map((code, i) => set(Local.Temporary + i, code)),
    LANES.map((i) => take(i, shuffle(half(i >> 1), half(2 + (i >> 1)), i & 1 ? [2, 3, 6, 7] : [0, 1, 4, 5]))),
  ];
}

/** Finds those that are four in a row at one index, as in a `vec` or a `pack`, and gives each member its four. */
function quartetsOf<T extends { readonly column: Column | null }>(
  all: readonly T[],
  indexOf: (each: T) => Node,
): Map<T, T[]> {
  const groups = new Map<string, T[]>();
  for (const each of all) {
    const { column } = each;
    if (column === null || column.stride < 4 || column.array.BYTES_PER_ELEMENT < 4) continue;
    const key = `${column.array.byteOffset} ${column.offset >> 2} ${indexOf(each).id}`;
    const group = groups.get(key) ?? [];
    group[column.offset & 3] ??= each;
    groups.set(key, group);
  }
  const whole = [...groups.values()].filter((group) => LANES.every((i) => i in group));
  return new Map(whole.flatMap((four) => four.map((each) => [each, four])));
}

/** How the rows in hand lie. */
const enum Rows {
  /** Their slots are in a row. */
  Adjacent,
  /** Their places in the list are. */
  Listed,
  /** They are the last of the range. The very last fills the spare lanes, and so is stored more than once. */
  Last,
}

/**
 * One vector's arithmetic is mostly a chain, in which each step waits for the last. So a pass takes several vectors at
 * once, with their steps in turn, unless that would make too much code. In a grid, more rows would only widen the box.
 */
function waysFor({ nodes, loop }: Pass): number {
  if (loop !== null && 'sorter' in loop.over) return 1;
  return nodes.length > MOST_NODES_IN_TURN ? 1 : Ways.Most;
}

/** Emits a pass that takes the rows of a list four at a time, wherever their slots are. */
export class Lanes {
  /** What the code in hand is for. */
  private rows = Rows.Last;
  private ways = 1;

  constructor(
    private readonly pass: Pass,
    private readonly values: Values,
    private readonly flags: SlotBits,
  ) {}

  emit(): Code {
    const { list, loop } = this.pass;
    const ways = waysFor(this.pass);
    const last = [get(Local.To), int(1), Op.Sub];
    const turns = (count: number, room: number, place: (at: Code) => Code, body: Code): Code => {
      const take = Array.from({ length: count }, (_, i) => [
        set(Local.Place + i, i === 0 ? get(Local.From) : place([get(Local.From), int(i), Op.Add])),
        set(Local.Slot + i, loadOne(list, get(Local.Place + i))),
      ]);
      const turn = [take, set(Local.Step, int(count)), body, update(Local.From, Op.Add, get(Local.Step))];
      const isRoom = [get(Local.From), int(room), Op.Add, get(Local.To), Op.LessEqual];
      return when(isRoom, doWhile(turn, isRoom));
    };
    const areAdjacent = Array.from({ length: ways }, (_, way) => [
      [get(Local.Slot + 4 * way + 3), get(Local.Slot + 4 * way), Op.Sub, int(3), Op.Equal],
      way > 0 ? Op.And : [],
    ]);
    const listed = this.body(Rows.Listed, ways);
    const full = loop || list.isShuffled ? listed : when(areAdjacent, this.body(Rows.Adjacent, ways), listed);
    return [turns(4 * ways, 4 * ways, (at) => at, full), turns(4, 1, (at) => least(at, last), this.body(Rows.Last, 1))];
  }

  private body(rows: Rows, ways: number): Code {
    const { values } = this;
    const { list, nodes, loop, flag, writes } = this.pass;
    this.rows = rows;
    this.ways = ways;
    const operands = [
      ...nodes.flatMap(({ column, inputs }) => (column ? [] : inputs)),
      ...writes.map(({ node }) => node),
    ];
    const slot = operands.find(({ op }) => op === 'slot');
    return [
      slot ? this.each(() => values.define(slot, this.load(list, { op: 'place' } as Node))) : [],
      this.evaluate(nodes.filter((node) => node.perRow && node.visit === 0)),
      loop ? this.loop(loop) : [],
      this.each(() => [this.stores(), flag ? this.report(flag) : []]),
    ];
  }

  /** The code for each vector in hand. */
  private each(emit: (way: number) => Code): Code {
    const code = Array.from({ length: this.ways }, (_, way) => {
      this.values.way = way;
      return emit(way);
    });
    this.values.way = 0;
    return code;
  }

  private loop({ folds, over }: Loop): Code {
    const { values } = this;
    const turn = [
      this.evaluate(this.pass.nodes.filter(({ visit, inputs }) => visit !== 0 && inputs.length > 0)),
      this.each(() => folds.map(({ state, next }) => values.define(state, values.read(next)))),
    ];
    const any = (node: Node): Code => this.each((way) => [values.read(node), way > 0 ? simd(Simd.Or) : []]);
    return [
      this.each(() => folds.map(({ state, initial }) => values.define(state, values.read(initial)))),
      'sorter' in over ? walkCells(over, values, turn) : doWhile(turn, [any(over), simd(Simd.SignBits)]),
    ];
  }

  private evaluate(nodes: Node[]): Code {
    const quartets = quartetsOf(nodes, ({ inputs }) => inputs[0]);
    const done = new Set<Node>();
    return nodes.map((node) => {
      if (done.has(node)) return [];
      const four = node.inputs[0]?.op === 'entry' ? undefined : quartets.get(node);
      for (const each of four ?? []) done.add(each);
      return this.each(() => (four ? this.loadFour(four) : this.values.define(node, this.valueOf(node))));
    });
  }

  private valueOf(node: Node): Code {
    const { column, inputs } = node;
    if (column === null) return this.values.compute(node);
    return inputs[0].op === 'entry' ? loadSplat(column, get(Local.Entry)) : this.load(column, inputs[0]);
  }

  private loadFour(four: Node[]): Code {
    const { values } = this;
    const [{ column, inputs }] = four;
    const rows = four.map((each, i) => values.define(each, loadVector(column as Column, this.indexIn(inputs[0], i))));
    const vectors = four.map((each) => values.read(each));
    return [rows, transpose(vectors, (i, vector) => values.define(four[i], vector))];
  }

  /** Whether the four numbers at these indices are one vector of the column. */
  private isVector(column: Column, { op }: Node): boolean {
    return (
      isPacked(column) && (op === 'slot' ? this.rows === Rows.Adjacent : op === 'place' && this.rows !== Rows.Last)
    );
  }

  private indexIn(node: Node, index: number): Code {
    if (node.op === 'slot' || node.op === 'place')
      return get((node.op === 'slot' ? Local.Slot : Local.Place) + 4 * this.values.way + index);
    return lane(this.values.read(node), isUniform(node) ? 0 : index);
  }

  private load(column: Column, index: Node): Code {
    if (this.isVector(column, index)) return loadVector(column, this.indexIn(index, 0));
    return gather(column, (i) => this.indexIn(index, i));
  }

  private stores(): Code {
    const { values } = this;
    const { writes } = this.pass;
    const quartets = quartetsOf(writes, ({ index }) => index);
    return writes.map((write) => {
      const { column, index } = write;
      const four = quartets.get(write) ?? null;
      if (four !== null && four[0] !== write) return [];
      const results = (four ?? [write]).map((each) => values.define(each, values.result(each)));
      if (four === null && this.isVector(column, index)) {
        return [results, this.store(write, 0, values.read(write), Simd.Store)];
      }
      if (four !== null) {
        const vectors = four.map((each) => values.read(each));
        return [results, transpose(vectors, (i, vector) => this.store(write, i, vector, Simd.Store))];
      }
      const bytes = column.array.BYTES_PER_ELEMENT;
      return [results, LANES.map((i) => this.store(write, i, values.read(write), LANE_STORES[bytes], (4 * i) / bytes))];
    });
  }

  /** Stores for the row in lane `row`. */
  private store({ column, index, isOptional }: Write, row: number, vector: Code, op: Simd, from: Code = []): Code {
    const code = [scaled(column, this.indexIn(index, row)), vector, simd(op), startOf(column), from];
    return isOptional ? when([int(0), this.indexIn(index, row), Op.LessEqual], code) : code;
  }

  private report(flag: Node): Code {
    const { words, summary } = this.flags;
    const mark = (bits: Int32Array, index: Code): Code =>
      atomicOr([index, int(5), Op.ShiftRight, int(2), Op.ShiftLeft], bits.byteOffset, [int(1), index, Op.ShiftLeft]);
    const lanes = LANES.map((i) => {
      const slot = get(Local.Slot + 4 * this.values.way + i);
      return when(lane(this.values.read(flag), i), [mark(words, slot), mark(summary, [slot, int(5), Op.ShiftRight])]);
    });
    return when([this.values.read(flag), simd(Simd.SignBits)], lanes);
  }
}
