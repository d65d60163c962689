import { allocate } from '../../core/errors.js';
import type { Core } from '../../internal/core.js';
import { Extension, type LiveQuery } from '../../internal/data.js';
import { MatchList } from './match-list.js';
import { arenaList } from './wasm/lister.js';

const lists = /* @__PURE__ */ new Extension<WeakMap<object, MatchList>, Core>(() => new WeakMap());

/** Whether the query has wasm memory of its own, and so lasts as long as its world. One with a filter of changes does not. */
export function isResident({ arena }: Core, query: LiveQuery): boolean {
  return arena.wasmBuffers.has(query.peek().words.buffer);
}

/** In wasm memory, if the world has it. That is never freed, so the queries that are not resident share one. */
export function matchListOf(core: Core, query: LiveQuery): MatchList {
  const { wasm } = core.arena;
  const known = lists.of(core);
  const resident = isResident(core, query) ? query : null;
  const key = wasm === null ? query : (resident ?? core);
  if (!known.has(key))
    known.set(key, wasm ? arenaList(core, resident) : new MatchList(allocate(Int32Array, core.capacity)));
  return known.get(key) as MatchList;
}
