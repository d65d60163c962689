import type { Which } from '../core/api/query.js';
import type { WorldState } from '../core/lifecycle/state.js';
import { pushTargets } from '../core/lifecycle/targets.js';
import { LiveQuery, liveQueryOf } from '../core/query/query.js';
import { GrowingList, type SlotList } from '../core/query/slot-list.js';
import { countBits } from '../core/storage/bits.js';
import { Extension } from '../core/storage/keyed.js';
import type { Storage } from '../core/storage/storage.js';
import { orderOf } from '../gameplay/ordering/ordered.js';

const copies = /* @__PURE__ */ new Extension<GrowingList, Storage>(({ entities }) => new GrowingList(entities));

/** See `Core.slotsOf`. */
export function slotsOf(state: WorldState, which: Which): SlotList {
  if (which instanceof LiveQuery) return liveQueryOf(which, state).select().matches();
  const order = orderOf(which);
  if (order?.query.storage === state) return order.select();
  const list = copies.of(state);
  const { scratch } = state.queries;
  const start = scratch.top;
  const pairs = pushTargets(state, which);
  const end = scratch.top;
  scratch.top = start;
  let count = 0;
  for (let at = start; at < end; at += 2) count += countBits(pairs, at + 1);
  list.reserve(count);
  list.count = 0;
  for (let at = start; at < end; at += 2) {
    for (let left = pairs[at + 1]; left !== 0; left &= left - 1) {
      list.slots[list.count++] = (pairs[at] << 5) | (31 - Math.clz32(left & -left));
    }
  }
  list.stamp();
  return list;
}
