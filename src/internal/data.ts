// The core's data structures, and the helpers for them, that optional entry points may use.

export { ChangeQuery, markWritten } from '../core/query/changes.js';
export { LiveQuery } from '../core/query/query.js';
export type { Selection } from '../core/query/selection.js';
export { GrowingList, SlotList } from '../core/query/slot-list.js';
export { AllowDisabled, Disabled } from '../core/query/terms.js';
export type { Arena, ViewType } from '../core/storage/arena.js';
export { countBits, nextBit, resized, wordsFor } from '../core/storage/bits.js';
export { COUNTER_MASK } from '../core/storage/bitset.js';
export { ARRAY_TYPES, type Units, unitsOf } from '../core/storage/columns.js';
export type { Entities } from '../core/storage/entities.js';
export { listAlive, nextHandles, reserveFreed } from '../core/storage/handles.js';
export { type Auditable, type Check, Extension } from '../core/storage/keyed.js';
export type { NumberArray, ScalarColumn } from '../core/storage/scalar-column.js';
export { MAX_CAPACITY } from '../core/storage/storage.js';
export type { Store, Watcher } from '../core/storage/store.js';
export type { Keeper } from '../core/world/keeper.js';
export { Change, type Rewrite, type Rewriter } from '../core/world/rewrite.js';
export { Time, Timing } from '../gameplay/app/time.js';
export { type OrderedQuery, orderOf } from '../gameplay/ordering/ordered.js';
export { eachPair, findPair } from '../gameplay/pairs/find.js';
export { type PairType, pairTypeOf } from '../gameplay/pairs/pair-type.js';
export type { Links } from '../gameplay/relations/links.js';
export { isBacklink, isLink, type Relation, relationOf } from '../gameplay/relations/relation.js';
export { ChildOf, related } from '../gameplay/relations/relationship.js';
