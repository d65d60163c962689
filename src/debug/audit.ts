import { Op } from '../commands/buffer.js';
import { EcsError } from '../errors.js';
import { Table, type WorldState } from '../lifecycle/state.js';
import type { CachedQuery } from '../query/cached-query.js';
import { End } from '../relations/lists.js';
import type { Upkeep } from '../relations/upkeep.js';
import { NO_ENTITY } from '../schema/entity.js';
import { HOOK_NAMES } from '../schema/hooks.js';
import { countBits, nextBit } from '../storage/bits.js';
import { Flag, type Store } from '../storage/store.js';
import { stateOf, type World } from '../world/world.js';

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
  return !state.inCallback && state.buffer.drains === 0;
}

function auditEntities(state: WorldState): void {
  const { entities, living, buffer } = state;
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
    if (handle > 0) alive++;
    if (!isTaken) vacant++;
  }
  check(alive === entities.count, 'entityCount is the number alive');
  if (!isAtRest(state)) return;
  check(vacant === entities.spare, 'every slot that is not taken is spare');
  let spawns = 0;
  for (let index = 0; index < buffer.length; index++) {
    if (buffer.opAt(index) !== Op.Spawn) continue;
    spawns++;
    check(entities.isReserved(buffer.entityAt(index)), 'a queued spawn has a reserved handle');
  }
  check(spawns === entities.reserved, 'every reserved handle has a queued spawn');
}

/** Each bit of the masks is in a bitset, and the bitsets have no more bits than that. */
function auditMasks(state: WorldState): void {
  const { masks, stores, entities } = state;
  const ids = new Int32Array(stores.length);
  let bits = 0;
  for (let slot = 0; slot < topSlot(state); slot++) {
    const count = masks.list(slot, ids);
    check(count === 0 || entities.at(slot) !== NO_ENTITY, 'only the living have components', slot);
    for (let i = 0; i < count; i++)
      check(isSet(stores[ids[i]].words, slot), "the bitsets have a mask's components", slot);
    bits += count;
  }
  for (const page of masks.pages) for (let slot = 0; slot < topSlot(state); slot++) bits -= countBits(page, slot);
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
  for (let cell = 0; cell < Table.Width; cell++) {
    const index = store.id * Table.Width + cell;
    const hooked = cell < HOOK_NAMES.length && (store.flags & (Flag.Hook << cell)) !== 0;
    const observed = (store.flags & (Flag.Observer << cell)) !== 0;
    check(hooked === (state.hooks[index] !== null), 'the flags match the hook table', undefined, name);
    check(observed === (state.channels[index]?.size ?? 0) > 0, 'the flags match the observer table', undefined, name);
  }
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

function auditRelation(state: WorldState, { lists, links, backlinks, targets }: Upkeep): void {
  const { name } = links.definition;
  let unlisted = 0;
  for (let slot = 0; slot < topSlot(state); slot++) {
    check(
      lists.owner[slot] === (links.has(slot) ? targets[slot] : NO_ENTITY),
      'a source is listed under its target',
      slot,
      name,
    );
    if (links.has(slot)) unlisted++;
    if (!backlinks.has(slot)) continue;
    let previous: number = End.Slot;
    for (let source = lists.first[slot]; source !== End.Slot; source = lists.next[source]) {
      check(
        links.has(source) && targets[source] === state.entities.at(slot),
        'a list has only its sources',
        slot,
        name,
      );
      check(lists.previous[source] === previous, 'a list is the same in both directions', slot, name);
      previous = source;
      unlisted--;
    }
    check(previous !== End.Slot && previous === lists.last[slot], 'a backlink has at least one source', slot, name);
  }
  check(unlisted === 0, 'every source is in a list', undefined, name);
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
  check(state.buffer.levelTop === 0 && state.buffer.claimed === 0, 'no flush is left open');
  for (const { definition, used } of state.stores) {
    if (used && definition.relation?.link === definition) auditRelation(state, definition.relation.upkeepIn(state));
  }
}
