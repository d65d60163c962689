import { EcsError } from '../core/errors.js';
import type { WorldState } from '../core/lifecycle/state.js';
import type { CachedQuery } from '../core/query/cached-query.js';
import { Op } from '../core/queue/buffer.js';
import { NO_ENTITY } from '../core/schema/entity.js';
import { Step, Steps } from '../core/schema/order.js';
import { countBits, nextBit } from '../core/storage/bits.js';
import type { Store } from '../core/storage/store.js';
import { stateOf, type World } from '../core/world/world.js';
import type { Auditable, RowsView } from './data.js';

function check(holds: boolean, invariant: string, slot?: number, about?: string): void {
  if (holds) return;
  const where = `${about === undefined ? '' : ` for ${about}`}${slot === undefined ? '' : ` at slot ${slot}`}`;
  throw new EcsError(
    'AUDIT_FAILED',
    `This does not hold${where}: ${invariant}. Unless something wrote to a link's column or to a column's raw buffer, it is a bug in hookwright.`,
  );
}

function isSet(words: Int32Array, bit: number): boolean {
  return (words[bit >> 5] & (1 << bit)) !== 0;
}

/** One past the highest slot that has been used. */
function topSlot({ entities }: WorldState): number {
  return Math.min(entities.capacity, entities.topWord << 5);
}

/** Whether no operation, flush or batch is part done. */
function isAtRest(state: WorldState): boolean {
  return !state.operation.inCallback && state.cascade.drains === 0;
}

function auditEntities(state: WorldState): void {
  const { entities, living, buffer } = state;
  const usedWords = entities.usedWords();
  let alive = 0;
  let vacant = entities.capacity - topSlot(state);
  for (let slot = 0; slot < topSlot(state); slot++) {
    const handle = entities.handles[slot];
    const isFree = isSet(entities.free, slot);
    const isResting = isSet(entities.resting, slot);
    const isTaken = handle > 0 || ~handle >= 1 << 30;
    check(((handle > 0 ? handle : ~handle) & entities.slotMask) === slot, 'a handle names its slot', slot);
    check(+isTaken + +isFree + +isResting === 1, 'a slot is taken, free or resting', slot);
    check(!isFree || slot >> 5 >= entities.cursor, 'no free slot is before the cursor', slot);
    check(!isFree || isSet(entities.freeSummary, slot >> 5), 'the summary has every free slot', slot);
    check(living === null || living.has(slot) === handle > 0, 'the living set has the living', slot);
    check(isTaken || !state.listeners.isScoped(slot), 'only an entity has observers of its own', slot);
    check(!isTaken || slot >> 5 < usedWords, 'no slot past the used words is taken', slot);
    if (handle > 0) alive++;
    if (!isTaken) vacant++;
  }
  check(alive === entities.count, 'entityCount is the number alive');
  if (!isAtRest(state)) return;
  let spawns = 0;
  let held = 0;
  for (let index = 0; index < buffer.length; index++) {
    const op = buffer.opAt(index);
    if (op > Op.InsertIfNew) continue;
    const { followUps } = state.plans.at(buffer.argumentAt(index));
    held += followUps?.slots(buffer.stack.values.objects, buffer.objectAt(index)) ?? 0;
    if (op !== Op.Spawn) continue;
    spawns++;
    check(entities.isReserved(buffer.entityAt(index)), 'a queued spawn has a reserved handle');
  }
  check(vacant === entities.spare + held, 'every slot that is not taken is spare, or held for a command');
  check(spawns + held === entities.reserved, 'every reserved handle has a queued spawn');
}

/** Each bit of the masks is in a bitset, and the bitsets have no more bits than that. */
function auditMasks(state: WorldState): void {
  const { masks, stores, entities } = state;
  const ids = new Int32Array(stores.length);
  let bits = 0;
  for (let slot = 0; slot < topSlot(state); slot++) {
    const count = masks.list(slot, ids, false);
    check(count === 0 || entities.at(slot) !== NO_ENTITY, 'only the living have components', slot);
    for (let i = 0; i < count; i++)
      check(isSet(stores[ids[i]].words, slot), "the bitsets have a mask's components", slot);
    bits += count;
  }
  for (const page of masks.pages) for (let slot = 0; slot < topSlot(state); slot++) bits -= countBits(page.held, slot);
  check(bits === 0, 'a despawn would find every bit of the masks');
}

function auditStore(state: WorldState, store: Store): void {
  const { name } = store.definition;
  const end = topSlot(state);
  for (let slot = nextBit(store.words, 0, end); slot >= 0; slot = nextBit(store.words, slot + 1, end)) {
    check((store.mask[slot] & store.bit) !== 0, "the masks have a bitset's members", slot, name);
  }
  check(
    store.size === store.words.reduce((sum, _, word) => sum + countBits(store.words, word), 0),
    'the size is the number of members',
    undefined,
    name,
  );
  for (const { array, blank } of store.columns.objects) {
    for (let slot = 0; slot < array.length; slot++) {
      check(store.has(slot) || array[slot] === blank, 'an absent row holds no object', slot, name);
    }
  }
  const { hooks, channels } = state.listeners;
  for (let step = 0; step < Step.Count; step++) {
    const cell = store.id * Step.Count + step;
    const isHeard = (hooks[cell] !== null && !store.isHeld) || (channels[cell]?.size ?? 0) > 0;
    check(isHeard === ((store.flags & (1 << step)) !== 0), 'the flags match the hooks and observers', undefined, name);
  }
  const isDemanding = (store.flags & Steps.Death) !== 0;
  check(
    isDemanding === ((store.page.demanding & store.bit) !== 0),
    'the masks know what is demanding',
    undefined,
    name,
  );
}

function auditQuery(state: WorldState, query: CachedQuery): void {
  const selection = query.peek();
  const { slots, count } = selection.matches();
  const about = `the query ${query.matcher.key}`;
  let found = 0;
  for (let slot = 0; slot < topSlot(state); slot++) {
    const matches = state.entities.at(slot) !== NO_ENTITY && query.matcher.has(slot);
    check(isSet(selection.words, slot) === matches, 'the cached matches are the true ones', slot, about);
    check(
      isSet(selection.summary, slot >> 5) === (selection.words[slot >> 5] !== 0),
      'the summary is exact',
      slot,
      about,
    );
    if (matches) check(slots[found++] === slot, 'the list has the matches in order', slot, about);
  }
  check(found === count && found === selection.size, 'the count is the number of matches', undefined, about);
}

/**
 * Checks every internal invariant, and throws AUDIT_FAILED on the first that does not hold. Inside a callback or a
 * flush it leaves out those that waiting commands have yet to restore. It takes time in proportion to the world.
 */
export function audit(world: World): void {
  const state = stateOf(world);
  auditEntities(state);
  auditMasks(state);
  for (const store of state.stores) auditStore(state, store);
  for (const query of state.queries.cached.values()) auditQuery(state, query);
  if (!isAtRest(state)) return;
  check(state.cascade.levelTop === 0 && state.cascade.claimed === 0, 'no flush is left open');
  const rows: RowsView = {
    end: topSlot(state),
    at: (slot) => state.entities.at(slot),
    has: (store, slot) => store.has(slot),
    read: (array, slot) => array[slot] as number,
  };
  for (const { value } of state.extensions.entries.values()) {
    (value as Auditable).validate?.(check, rows);
    (value as Auditable).audit?.(check);
  }
}
