import { type Column, isUniform, type Node } from '../graph.js';
import type { Pass, Write } from '../program.js';
import type { SlotBits } from '../workspace.js';
import { walkCells } from './cell-walk.js';
import { atomicOr, type Code, doWhile, get, int, LANES, lane, Op, Simd, set, shuffle, simd, when } from './encoder.js';
import { Local, least, update } from './locals.js';
import { isVector, loadOne, loadSplat, scaled, startOf, type Values } from './values.js';

/** By the bytes of an element. */
const LANE_STORES = [0, Simd.StoreLane8, Simd.StoreLane16, 0, Simd.StoreLane];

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

/**
 * Emits a pass that takes the rows of a list four at a time, wherever their slots are. At the end of the range, the last
 * row fills the spare lanes, and so is stored more than once.
 */
export class Lanes {
  /** Whether the code in hand is for four slots in a row. */
  private isAdjacent = false;

  constructor(
    private readonly pass: Pass,
    private readonly values: Values,
    private readonly flags: SlotBits,
  ) {}

  emit(): Code {
    const { list, loop } = this.pass;
    const last = [get(Local.To), int(1), Op.Sub];
    const take = LANES.map((i) => [
      set(Local.Place + i, i === 0 ? get(Local.From) : least([get(Local.From), int(i), Op.Add], last)),
      set(Local.Slot + i, loadOne(list, get(Local.Place + i))),
    ]);
    const areAdjacent = [
      [get(Local.Slot + 3), get(Local.Slot), Op.Sub, int(3), Op.Equal],
      [get(Local.Place + 2), get(Local.Place + 3), Op.Less, Op.And],
    ];
    // Only a list with a stride of 1 ascends.
    const rows = loop || list.stride > 1 ? this.rows(false) : when(areAdjacent, this.rows(true), this.rows(false));
    const turn = [take, set(Local.Step, int(4)), rows, update(Local.From, Op.Add, get(Local.Step))];
    return doWhile(turn, [get(Local.From), get(Local.To), Op.Less]);
  }

  private rows(isAdjacent: boolean): Code {
    const { nodes, loop, flag } = this.pass;
    this.isAdjacent = isAdjacent;
    const own = this.evaluate(nodes.filter((node) => node.perRow && node.visit === 0));
    return [own, loop ? this.loop() : [], this.stores(), flag ? this.report(flag) : []];
  }

  private loop(): Code {
    const { values } = this;
    const { folds, over } = this.pass.loop as NonNullable<Pass['loop']>;
    const turn = [
      this.evaluate(this.pass.nodes.filter(({ visit, inputs }) => visit !== 0 && inputs.length > 0)),
      folds.map(({ state, next }) => values.define(state, values.read(next))),
    ];
    return [
      folds.map(({ state, initial }) => values.define(state, values.read(initial))),
      'sorter' in over ? walkCells(over, values, turn) : doWhile(turn, [values.read(over), simd(Simd.SignBits)]),
    ];
  }

  private evaluate(nodes: Node[]): Code {
    const { values } = this;
    const quartets = quartetsOf(nodes, ({ inputs }) => inputs[0]);
    const done = new Set<Node>();
    return nodes.map((node) => {
      const { column, inputs } = node;
      if (done.has(node)) return [];
      if (column === null) {
        const read = (input: Node): Code => (input.op === 'slot' ? this.slots() : values.read(input));
        return values.define(node, values.compute(node, inputs.map(read)));
      }
      if (inputs[0].op === 'entry') return values.define(node, loadSplat(column, get(Local.Entry)));
      const four = quartets.get(node) ?? null;
      if (four === null) return values.define(node, this.gather(column, inputs[0]));
      for (const each of four) done.add(each);
      const first = four[0].column as Column;
      const rows = four.map((each, i) =>
        values.define(each, [this.at(first, inputs[0], i), simd(Simd.Load), startOf(first)]),
      );
      const vectors = four.map((each) => values.read(each));
      return [rows, transpose(vectors, (i, vector) => values.define(four[i], vector))];
    });
  }

  private slots(): Code {
    return this.gather(this.pass.list, { op: 'place' } as Node);
  }

  private indexIn(node: Node, index: number): Code {
    if (node.op === 'slot' || node.op === 'place') return get((node.op === 'slot' ? Local.Slot : Local.Place) + index);
    return lane(this.values.read(node), isUniform(node) ? 0 : index);
  }

  private at(column: Column, node: Node, index: number): Code {
    return scaled(column, this.indexIn(node, index));
  }

  private gather(column: Column, index: Node): Code {
    if (this.isAdjacent && isVector(column, index))
      return [this.at(column, index, 0), simd(Simd.Load), startOf(column)];
    const others = LANES.slice(1);
    if (column.array.BYTES_PER_ELEMENT < 4) {
      const replaced = others.map((i) => [loadOne(column, this.indexIn(index, i)), simd(Simd.ReplaceLane), i]);
      return [loadSplat(column, this.indexIn(index, 0)), replaced];
    }
    return others.reduce<Code>(
      (vector, i) => [this.at(column, index, i), vector, simd(Simd.LoadLane), startOf(column), i],
      [this.at(column, index, 0), simd(Simd.LoadFirstLane), startOf(column)],
    );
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
      if (four === null && this.isAdjacent && isVector(column, index)) {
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
    const code = [this.at(column, index, row), vector, simd(op), startOf(column), from];
    return isOptional ? when([int(0), this.indexIn(index, row), Op.LessEqual], code) : code;
  }

  private report(flag: Node): Code {
    const { words, summary } = this.flags;
    const mark = (bits: Int32Array, index: Code): Code =>
      atomicOr([index, int(5), Op.ShiftRight, int(2), Op.ShiftLeft], bits.byteOffset, [int(1), index, Op.ShiftLeft]);
    const lanes = LANES.map((i) => {
      const slot = get(Local.Slot + i);
      return when(lane(this.values.read(flag), i), [mark(words, slot), mark(summary, [slot, int(5), Op.ShiftRight])]);
    });
    return when([this.values.read(flag), simd(Simd.SignBits)], lanes);
  }
}
