import { type Code, get, int, Op, type Routine, set } from './encoder.js';

/** How many vectors of four rows a routine on a list may have in hand at once. */
export const enum Ways {
  Most = 2,
}

/** The variables of an emitted routine. Those before `Mask` are i32s, and the rest vectors. */
export const enum Local {
  /** The arguments: a range of places in a list, or of words in a summary. `From` moves up to `To`. */
  From,
  To,

  // On words.
  /** The bits of this summary word that are still to visit. */
  Pending,
  Word,
  /** The matching slots of this word. */
  Bits,
  /** Those of them that are left to do one at a time. */
  Singles,
  /** Those of them that are flagged. */
  Hits,
  /** The row in hand, counted from the start of the word. */
  Row,
  /** The offset of the first row in hand in every column, in bytes. */
  At,

  // On a list.
  /** The places of the rows in hand, and their slots. */
  Place,
  Slot = Place + 4 * Ways.Most,
  /** How many of those rows this turn settles. */
  Step = Slot + 4 * Ways.Most,

  // In a grid.
  /** The box of cells to search, by axis. */
  Low,
  High = Low + 3,
  Y = High + 3,
  /** How many buckets there are, and those of one of the box's rows. */
  Buckets,
  Bucket,
  BucketEnd,
  Entry,
  EntryEnd,
  Spare,

  /** All ones in the lanes that match, and zero in the others. */
  Mask,
  /** The highest i32 in the lanes that match, and the lowest in the others. */
  Limit,
  Temporary,
  /** The first of those that `Values` gives out. */
  Free = Temporary + 4,
}

/** `vectors` is how many it has from `Local.Free` on. */
export function routineOf(body: Code, vectors: number = 0): Routine {
  return { body, ints: Local.Mask, vectors: Local.Free - Local.Mask + vectors };
}

export const update = (local: number, op: Op, operand: Code): Code => set(local, [get(local), operand, op]);
export const shifted = (local: number, by: number): Code => [get(local), int(by), Op.ShiftLeft];
export const dropLowestBit = (local: Local): Code => update(local, Op.And, [get(local), int(1), Op.Sub]);

/** `b` is worked out twice. */
export function least(a: Code, b: Code): Code {
  return [set(Local.Spare, a), get(Local.Spare), b, get(Local.Spare), b, Op.Less, Op.Select];
}
