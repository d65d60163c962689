import type { Selection } from '../query/selection.js';
import { type Entity, NO_ENTITY } from '../schema/entity.js';
import type { Value } from '../schema/value.js';
import { lowestBit } from '../storage/bits.js';
import { Flag } from '../storage/store.js';
import { despawn } from './despawn.js';
import type { Plan } from './plan.js';
import { createRefs } from './refs.js';
import { announce, populate } from './spawn.js';
import type { WorldState } from './state.js';

export type Init = (slot: number, k: number, entity: Entity) => void;

/** `values` must not be a draft, which `init` or a hook could change. */
export function spawnBatch(state: WorldState, count: number, plan: Plan, values: Value, init: Init | undefined): void {
  const { entities } = state;
  let { flags } = state;
  for (let i = 0; i < plan.entries.length; i++) flags |= plan.entries[i].store.flags;
  entities.claim(count);
  if (init === undefined && (flags & (Flag.Arriving | Flag.Objects)) === 0) {
    for (let left = count; left > 0; ) left -= spawnRun(state, left, plan, values);
    return;
  }
  // Held back, so that a callback's `commands.spawn` cannot take the slots of the rest of the batch.
  entities.reserved += count;
  for (let k = 0; k < count; k++) spawnOne(state, k, plan, values, init);
}

function spawnOne(state: WorldState, k: number, plan: Plan, values: Value, init: Init | undefined): void {
  const { entities } = state;
  const created = !plan.creates || createRefs(state, plan, values, 0, NO_ENTITY, -1);
  entities.reserved--;
  if (!created) {
    entities.spare++;
    return;
  }
  const entity = entities.take();
  const slot = entities.slot(entity);
  const flags = populate(state, slot, plan, values);
  state.inCallback = true;
  try {
    init?.(slot, k, entity);
  } catch (error) {
    state.faults.add(error, '`init` of spawnBatch', entity);
  }
  if (flags & Flag.Arriving) announce(state, entity, slot, plan, flags);
  else state.endCallbacks();
}

/**
 * Spawns up to `most` entities that nothing listens to, and returns how many: one, and then copies of it in the whole
 * words of free slots that follow it.
 */
function spawnRun(state: WorldState, most: number, plan: Plan, values: Value): number {
  const { entities } = state;
  const first = entities.slot(entities.take());
  populate(state, first, plan, values);
  if ((first & 31) !== 31) return 1;
  const start = (first + 1) >> 5;
  let end = start;
  for (; end - start < (most - 1) >> 5 && entities.takeWord(end); end++) state.living?.flip(end, -1);

  state.masks.repeat(first, end << 5);
  for (let i = 0; i < plan.entries.length; i++) {
    const { store } = plan.entries[i];
    store.columns.repeatRow(first, end << 5);
    for (let word = start; word < end; word++) {
      store.flip(word, -1);
      store.ticks?.stamp(word, store.words, true);
    }
  }
  return (end << 5) - first;
}

/** Despawns `selection`, or with none every entity, in slot order. */
export function despawnAll(state: WorldState, selection: Selection | null): void {
  const { entities } = state;
  const { scratch } = state.queries;
  const end = entities.topWord;
  // A copy, as pairs of word and bits: a hook that reads the same query would change the selection.
  const doomed = scratch.withRoom(2 * Math.min(selection?.size ?? end, end));
  const start = scratch.top;
  for (let word = 0; word < end; word++) {
    if (selection !== null) word = selection.nextWord(word, end);
    if (word < 0) break;
    doomed[scratch.top++] = word;
    if (selection === null) entities.writeAlive(word, doomed, scratch.top++);
    else doomed[scratch.top++] = selection.words[word];
  }
  for (let i = start, top = scratch.top; i < top; i += 2) {
    if (doomed[i + 1] === -1 && despawnFullWord(state, doomed[i])) continue;
    for (let left = doomed[i + 1]; left !== 0; left &= left - 1) {
      const slot = (doomed[i] << 5) | lowestBit(left);
      despawn(state, entities.at(slot), slot);
    }
  }
  scratch.top = start;
}

/** Despawns 32 entities at once. Does nothing, and says so, if any needs a callback or holds an object. */
function despawnFullWord(state: WorldState, word: number): boolean {
  const { touched, stores, masks } = state;
  const count = masks.listWord(word, touched);
  let { flags } = state;
  for (let i = 0; i < count; i++) flags |= stores[touched[i]].flags;
  if (flags & (Flag.Despawning | Flag.Objects)) return false;

  for (let i = 0; i < count; i++) stores[touched[i]].clearWord(word);
  masks.clearWord(word, touched, count);
  state.living?.clearWord(word);
  state.entities.releaseWord(word);
  return true;
}
