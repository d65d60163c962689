import type { Matches, Which } from '../api/query.js';
import { allocate, requireInteger, throwBadArgument, throwStale } from '../errors.js';
import { liveQueryOf } from '../query/query.js';
import type { Listed } from '../query/slot-list.js';
import { wordsFor } from '../storage/bits.js';
import type { WorldState } from './state.js';

// The entities that a call on many acts on, copied to the scratch space as pairs: a word, and the slots in it. A copy,
// because a hook that reads the same query would change its matches.

/** Stands for every entity. `undefined` does not, since that is a lookup that missed. */
export const EVERY = {} as Which;

/** Pushes the pairs for a query, an order, a list of slots or `EVERY`. Returns the scratch space's array. */
export function pushTargets(state: WorldState, which: Which): Int32Array {
  const made = (which as Partial<Listed> | undefined)?.['~list']?.();
  if (made && made.entities !== state.entities) throwBadArgument('The list or order', "this world's", which);
  if (made) return pushList(state, made, made.since);
  if (typeof (which as Matches | undefined)?.count === 'number')
    return pushList(state, which as Matches, state.entities.deaths);
  const selection = which === EVERY ? null : liveQueryOf(which, state).peek();
  const { entities } = state;
  const { scratch } = state.queries;
  const end = entities.usedWords();
  const pairs = scratch.withRoom(2 * Math.min(selection?.size ?? entities.count, end) + 2);
  for (let word = 0; word < end; word++) {
    if (selection !== null) word = selection.nextWord(word, end);
    if (word < 0) break;
    pairs[scratch.top] = word;
    if (selection === null) entities.writeAlive(word, pairs, scratch.top + 1);
    else pairs[scratch.top + 1] = selection.words[word];
    if (pairs[scratch.top + 1] !== 0) scratch.top += 2;
  }
  return pairs;
}

/**
 * Slots share a pair only while they ascend, which keeps the list's order. Left out are repeats, free slots, and those
 * whose entity has died since `entities.deaths` was `since`.
 */
function pushList(state: WorldState, { slots, count }: Matches, since: number): Int32Array {
  const { entities, capacity } = state;
  const { scratch } = state.queries;
  if (count > 0 && since < entities.restoredAt) throwStale('A list from before a restore', 'Make it again');
  requireInteger('The `count` of a list of slots', count, 0, 2 ** 30);
  if (typeof slots !== 'object' || slots === null) throwBadArgument('`slots`', 'a list of slots', slots);
  scratch.seen ??= allocate(Int32Array, wordsFor(capacity));
  const { seen } = scratch;
  const pairs = scratch.withRoom(2 * count + 2);
  const start = scratch.top;
  let end = start;
  for (let k = 0, last = capacity, bits = 0; k <= count; k++) {
    const slot = k < count ? slots[k] : 0;
    if (typeof slot !== 'number' || slot >>> 0 !== slot || slot >= capacity)
      requireInteger('A slot', slot, 0, capacity - 1);
    if (slot <= last || slot >> 5 !== last >> 5) {
      if (k > 0) pairs[end - 1] = bits;
      pairs[end] = slot >> 5;
      end += 2;
      bits = 0;
    }
    const isWhole = (slot & 31) === 0 && k + 32 <= count && slot + 32 <= capacity && isRun(slots, k);
    bits |= isWhole ? -1 : 1 << slot;
    last = isWhole ? slot + 31 : slot;
    if (isWhole) k += 31;
  }
  // The last pair was begun only to end the one before it. Its place serves as a variable.
  end -= 2;
  for (let at = start; at < end; at += 2) {
    const word = pairs[at];
    entities.writeAlive(word, pairs, end);
    let bits = entities.emptiedAt[word] > since ? 0 : pairs[at + 1] & pairs[end] & ~seen[word];
    for (let left = since < entities.deaths ? bits : 0; left !== 0; left &= left - 1) {
      if (entities.diedAt[(word << 5) | (31 - Math.clz32(left & -left))] > since) bits ^= left & -left;
    }
    pairs[at + 1] = bits;
    seen[word] |= bits;
  }
  for (let at = start; at < end; at += 2) seen[pairs[at]] = 0;
  scratch.top = end;
  return pairs;
}

/** Whether the 32 slots from `slots[k]` on follow one another. */
function isRun(slots: Matches['slots'], k: number): boolean {
  for (let at = k, slot = slots[k]; at < k + 32; at += 4, slot += 4) {
    if (slots[at] !== slot || slots[at + 1] !== slot + 1 || slots[at + 2] !== slot + 2 || slots[at + 3] !== slot + 3) {
      return false;
    }
  }
  return true;
}
