import { type Code, get, int, Op, set } from './encoder.js';

/** The variables of the emitted function. Those before `Mask` are i32s, and the rest vectors. */
export const enum Local {
  /** The argument: how many words of the summary to visit. */
  Groups,
  Group,
  /** The bits of this summary word that are still to visit. */
  Pending,
  Word,
  /** The matching slots of this word. */
  Bits,
  /** Those of them that are left to do one at a time. */
  Singles,
  /** Those of them that are flagged. */
  Hits,
  /** The first row in hand, counted from the start of the word. */
  Row,
  /** The offset of that row in every column, in bytes. */
  At,
  /** The result: how many bytes of `flags` are filled. */
  FlagBytes,
  /** All ones in the lanes that match, and zero in the others. */
  Mask,
  /** The highest i32 in the lanes that match, and the lowest in the others. */
  Limit,
  Sum,
  /** The first of those that `Rows` gives out. */
  Free,
}

export const update = (local: Local, op: Op, operand: Code): Code => set(local, [get(local), operand, op]);
export const shifted = (local: Local, by: number): Code => [get(local), int(by), Op.ShiftLeft];
export const dropLowestBit = (local: Local): Code => update(local, Op.And, [get(local), int(1), Op.Sub]);
