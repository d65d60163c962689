import type { Matches, Query } from '../api/query.js';
import { allocate, requireInteger, throwBadArgument } from '../errors.js';
import { liveQueryOf } from '../query/query.js';
import { wordsFor } from '../storage/bits.js';
import { Extension } from '../storage/keyed.js';
import type { Storage } from '../storage/storage.js';
import type { WorldState } from './state.js';

// The entities that a call on many acts on, copied to the scratch space as pairs: a word, and the slots in it. A copy,
// because a hook that reads the same query would change its matches.

/** A bit per slot, all 0 between calls. */
const seenSlots = /* @__PURE__ */ new Extension<Int32Array, Storage>(({ capacity }) =>
  allocate(Int32Array, wordsFor(capacity)),
);

/** Pushes the pairs for a query, a list of slots or, with neither, every entity. Returns the scratch space's array. */
export function pushTargets(state: WorldState, which: Query | Matches | undefined): Int32Array {
  if (typeof (which as Matches | undefined)?.count === 'number') return pushList(state, which as Matches);
  const selection = which === undefined ? null : liveQueryOf(which, state).peek();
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

/** Slots share a pair only while they ascend, which keeps the list's order. Free slots and repeats are left out. */
function pushList(state: WorldState, { slots, count }: Matches): Int32Array {
  const { entities, capacity } = state;
  const { scratch } = state.queries;
  requireInteger('The `count` of a list of slots', count, 0, 2 ** 30);
  if (typeof slots !== 'object' || slots === null) throwBadArgument('`slots`', 'a list of slots', slots);
  const seen = seenSlots.of(state);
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
    entities.writeAlive(pairs[at], pairs, end);
    pairs[at + 1] &= pairs[end] & ~seen[pairs[at]];
    seen[pairs[at]] |= pairs[at + 1];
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
