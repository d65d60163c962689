import { allocate } from '../../core/errors.js';
import type { Core } from '../../internal/core.js';
import { countBits, Extension, type LiveQuery, wordsFor } from '../../internal/data.js';

/** The members of a bitset as an ascending list, in memory that workers or wasm can read. */
export class MatchList {
  count = 0;
  /** Moves whenever the list is rewritten. */
  revision = 0;
  /** The bitset that it shows. */
  private readonly listed: Int32Array;

  constructor(readonly slots: Int32Array) {
    this.listed = allocate(Int32Array, wordsFor(slots.length));
  }

  /** Rewrites the list from the first word that has changed. No word from `end` on has ever had a member. */
  update(words: Int32Array, end: number): void {
    const { slots, listed } = this;
    let first = 0;
    while (first < end && words[first] === listed[first]) first++;
    if (first === end) return;
    let at = 0;
    for (let word = 0; word < first; word++) at += countBits(words, word);
    for (let word = first; word < end; word++) {
      let bits = words[word];
      listed[word] = bits;
      if (bits === -1) at = listFullWord(slots, at, word << 5);
      else for (; bits !== 0; bits &= bits - 1) slots[at++] = (word << 5) | (31 - Math.clz32(bits & -bits));
    }
    this.count = at;
    this.revision++;
  }

  /** Puts a list in `slots`, in an order of its own. The next `update` starts from nothing. */
  copy(slots: Int32Array, count: number): void {
    for (let k = 0; k < count; k++) this.slots[k] = slots[k];
    this.listed.fill(0);
    this.count = 0;
  }
}

/** Unrolled, because this is most of the cost of a short run. */
function listFullWord(slots: Int32Array, at: number, base: number): number {
  for (let bit = 0; bit < 32; bit += 4) {
    const index = (at + bit) | 0;
    const slot = base | bit;
    slots[index] = slot;
    slots[(index + 1) | 0] = slot | 1;
    slots[(index + 2) | 0] = slot | 2;
    slots[(index + 3) | 0] = slot | 3;
  }
  return at + 32;
}

const lists = /* @__PURE__ */ new Extension<WeakMap<object, MatchList>, Core>(() => new WeakMap());

/** Whether the query has wasm memory of its own, and so lasts as long as its world. One with a filter of changes does not. */
export function isResident({ arena }: Core, query: LiveQuery): boolean {
  return arena.wasmBuffers.has(query.peek().words.buffer);
}

/** In wasm memory, if the world has it. That is never freed, so the queries that are not resident share one. */
export function matchListOf(core: Core, query: LiveQuery): MatchList {
  const { arena, capacity } = core;
  const known = lists.of(core);
  const key = arena.wasm === null || isResident(core, query) ? query : core;
  if (!known.has(key))
    known.set(key, new MatchList(arena.wasm ? arena.allocate(Int32Array, capacity) : allocate(Int32Array, capacity)));
  return known.get(key) as MatchList;
}
