import type { Node } from '../graph.js';
import type { Program } from '../program.js';
import { block, type Code, doWhile, encodeModule, get, int, leave, Op, offset, set, when } from './encoder.js';
import { dropLowestBit, Local, shifted, update } from './locals.js';
import { Rows } from './rows.js';
import type { Addresses } from './workspace.js';

/** A word with fewer matches than this is quicker a row at a time than as eight masked vectors. */
const SPARSE_BELOW = 5;
/** Programs with more nodes than this gain little from unrolling, and take longer to compile. */
const UNROLL_UP_TO = 40;

/** Runs `visit` for each word that the summary names. */
function eachWord({ summary, words }: Addresses, visit: Code): Code {
  const word = [
    set(Local.Word, [shifted(Local.Group, 5), get(Local.Pending), Op.TrailingZeros, Op.Or]),
    dropLowestBit(Local.Pending),
    set(Local.Bits, [shifted(Local.Word, 2), Op.Load, offset(words)]),
    visit,
  ];
  const group = [
    set(Local.Pending, [shifted(Local.Group, 2), Op.Load, offset(summary)]),
    when(get(Local.Pending), doWhile(word, get(Local.Pending))),
    update(Local.Group, Op.Add, int(1)),
  ];
  return doWhile(group, [get(Local.Group), get(Local.Groups), Op.LessUnsigned]);
}

/** All 32 rows of the word, four at a time. From a masked vector with a NaN onwards, they are left to `singles`. */
function vectors(rows: Rows, masked: boolean): Code {
  const unrolled = rows.varying.length <= UNROLL_UP_TO;
  const vector = (row: Code, bytes: number): Code => {
    const rest = [get(Local.Bits), int(-1), row, Op.ShiftLeft, Op.And];
    // Out of the `if` that holds it, any loop, and the block.
    const bail = [set(Local.Singles, rest), leave(unrolled ? 2 : 3)];
    return masked ? rows.masked(row, bytes, bail) : rows.full(row, bytes);
  };
  const start = set(Local.At, shifted(Local.Word, 7));
  if (unrolled) return block([start, [0, 4, 8, 12, 16, 20, 24, 28].map((row) => vector(int(row), 4 * row))]);
  const step = [vector(get(Local.Row), 0), update(Local.At, Op.Add, int(16)), update(Local.Row, Op.Add, int(4))];
  return block([start, set(Local.Row, int(0)), doWhile(step, [get(Local.Row), int(32), Op.LessUnsigned])]);
}

function singles(rows: Rows): Code {
  const row = [
    set(Local.Row, [get(Local.Singles), Op.TrailingZeros]),
    set(Local.At, [shifted(Local.Word, 7), shifted(Local.Row, 2), Op.Or]),
    rows.single(),
    dropLowestBit(Local.Singles),
  ];
  return when(get(Local.Singles), doWhile(row, get(Local.Singles)));
}

function reportHits({ flags }: Addresses): Code {
  const store = (local: Local, at: number): Code => [get(Local.FlagBytes), get(local), Op.Store, offset(flags + at)];
  return [
    update(Local.Hits, Op.And, get(Local.Bits)),
    when(get(Local.Hits), [store(Local.Word, 0), store(Local.Hits, 4), update(Local.FlagBytes, Op.Add, int(8))]),
    set(Local.Hits, int(0)),
  ];
}

/** A module whose function runs the program on a selection: full words unmasked, partial ones masked or row by row. */
export function emitModule(
  program: Program,
  uniforms: readonly Node[],
  addresses: Addresses,
  maximumPages: number,
): Uint8Array<ArrayBuffer> {
  const rows = new Rows(program, addresses);
  const isFull = [get(Local.Bits), int(-1), Op.Equal];
  const isSparse = [get(Local.Bits), Op.CountBits, int(SPARSE_BELOW), Op.LessUnsigned];
  const word = [
    set(Local.Singles, int(0)),
    when(isFull, vectors(rows, false), when(isSparse, set(Local.Singles, get(Local.Bits)), vectors(rows, true))),
    singles(rows),
    program.flag ? reportHits(addresses) : [],
  ];
  const body = [rows.uniforms(uniforms), eachWord(addresses, word), get(Local.FlagBytes)];
  return encodeModule(body, Local.Mask, Local.Free - Local.Mask + rows.locals.size, maximumPages);
}
