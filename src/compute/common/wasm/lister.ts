import type { Core } from '../../../internal/core.js';
import { Extension, type LiveQuery, wordsFor } from '../../../internal/data.js';
import { columnOf } from '../column.js';
import { type Lister, MatchList } from '../match-list.js';
import { loadOne, loadVector, storeOne, storeVector } from './access.js';
import { type Code, doWhile, get, int, LANES, Op, Simd, set, simd, when } from './encoder.js';
import { Local, routineOf, update } from './locals.js';
import { compile } from './module.js';

/** For each value of four bits, the numbers of those that are set, from the first lane on. Then four 4s. */
const tables = /* @__PURE__ */ new Extension<Int32Array, Core>(({ arena }) => {
  const table = arena.allocate(Int32Array, 17 * 4).fill(4);
  for (let bits = 0; bits < 16; bits++)
    table.set(
      LANES.filter((lane) => bits & (1 << lane)),
      4 * bits,
    );
  return table;
});

/** Lists four slots at a time, with no branch. It writes beyond the end of the list, but not beyond the last word's slots. */
function listing(words: Int32Array, slots: Int32Array, table: Int32Array, count: Int32Array): Code {
  const [base, four] = [Local.Temporary, Local.Temporary + 1];
  const nibble = (at: number): Code => {
    const bits = [get(Local.Bits), int(at), Op.ShiftRightUnsigned, int(15), Op.And];
    const listed = [loadVector(columnOf(table, 4), bits), get(base), simd(Simd.IntAdd)];
    return [
      storeVector(columnOf(slots), get(Local.Place), listed),
      update(Local.Place, Op.Add, [bits, Op.CountBits]),
      set(base, [get(base), get(four), simd(Simd.IntAdd)]),
    ];
  };
  const word = [
    set(Local.Bits, loadOne(columnOf(words), get(Local.From))),
    when(get(Local.Bits), [
      set(base, [get(Local.From), int(5), Op.ShiftLeft, simd(Simd.Splat)]),
      [0, 4, 8, 12, 16, 20, 24, 28].map(nibble),
    ]),
    update(Local.From, Op.Add, int(1)),
  ];
  return [
    set(four, loadVector(columnOf(table, 4), int(16))),
    set(Local.Place, loadOne(columnOf(count), int(0))),
    doWhile(word, [get(Local.From), get(Local.To), Op.Less]),
    storeOne(columnOf(count), int(0), get(Local.Place)),
  ];
}

function listerOf(core: Core, words: Int32Array, slots: Int32Array): Lister | null {
  const [table, count] = [tables.of(core), core.arena.allocate(Int32Array, 1)];
  const emit = () => [routineOf(listing(words, slots, table, count))];
  const compiled = compile(core.arena, [words, slots, table, count], emit);
  return compiled && { words, count, routine: compiled.routines[0] };
}

/** A list in the world's arena, which is never freed. With a resident query, it is quick to update from that one. */
export function arenaList(core: Core, resident: LiveQuery | null): MatchList {
  const slots = core.arena.allocate(Int32Array, 32 * wordsFor(core.capacity));
  return new MatchList(slots, resident && listerOf(core, resident.peek().words, slots));
}
