import type { Entity } from '../api/entity.js';
import type { BatchOptions } from '../api/world.js';
import { allocate, refusePromise } from '../errors.js';
import { NO_ENTITY } from '../schema/entity.js';
import { Steps } from '../schema/order.js';
import type { Value } from '../schema/value.js';
import { Flag } from '../storage/store.js';
import type { Plan } from './plan.js';
import { announce, populate } from './spawn.js';
import type { WorldState } from './state.js';

export type Init = (slot: number, k: number, entity: Entity) => void;

/** How many slots are written at a time: few enough for their list to stay in the cache. */
const enum Chunk {
  Slots = 4096,
}

/** The arrays that a world's batches reuse. */
class BatchSpace {
  slots: Int32Array = allocate(Int32Array, Chunk.Slots);
  /** A word, and the slots just taken from it. */
  readonly group: Int32Array = allocate(Int32Array, 2);
}

/** Not an `Extension`, which the smallest program can then do without. */
const spaces = /* @__PURE__ */ new WeakMap<WorldState, BatchSpace>();

/** `values` must not be a draft, which a callback could change. At most one of `init` and `fill` is given. */
export function spawnBatch(
  state: WorldState,
  count: number,
  plan: Plan,
  values: Value,
  init: Init | undefined,
  fill: BatchOptions['fill'] | undefined,
): void {
  const { entities } = state;
  const space = spaces.get(state) ?? new BatchSpace();
  spaces.set(state, space);
  if (fill !== undefined && count > space.slots.length && count <= entities.spare) {
    space.slots = allocate(Int32Array, Math.min(2 * count, state.capacity));
  }
  if (plan.needsCheck === true) plan.admit(values.objects, 0, count, count);
  // Held back, so that a callback's `commands.spawn` cannot take the slots of the rest of the batch.
  entities.hold(count);
  if (fill !== undefined) {
    spawnFilled(state, count, plan, values, space, fill);
  } else if (init === undefined && plan.plain && !isHeard(state, plan)) {
    for (let left = count; left > 0; left -= Chunk.Slots) {
      const some = Math.min(left, Chunk.Slots);
      writeByWords(state, 0, some, plan, values, space);
      tellWatchers(plan, space.slots, some, true);
    }
  } else {
    for (let k = 0; k < count; k++) spawnWithInit(state, k, plan, values, init);
  }
}

function isHeard({ listeners }: WorldState, plan: Plan): boolean {
  return ((plan.flags() | listeners.flags) & Steps.Arrival) !== 0;
}

/** Makes one held slot alive, unless a `create` throws: the result is then NO_ENTITY. */
function takeHeld(state: WorldState, plan: Plan, values: Value): Entity {
  const { entities } = state;
  const created = plan.createRefs?.(state, plan, values, 0, NO_ENTITY, -1) !== false;
  entities.unhold(1);
  if (created) {
    entities.claim(1);
    return entities.take();
  }
  plan.followUps?.run(state, NO_ENTITY, values);
  return NO_ENTITY;
}

function spawnWithInit(state: WorldState, k: number, plan: Plan, values: Value, init: Init | undefined): void {
  const entity = takeHeld(state, plan, values);
  if (entity === NO_ENTITY) return;
  const slot = state.entities.slot(entity);
  const flags = populate(state, slot, plan, values);
  state.operation.lock();
  try {
    const result = init?.(slot, k, entity);
    if (result !== undefined && state.settings.debug) refusePromise(result);
  } catch (error) {
    state.faults.add(error, '`init` of spawnBatch', entity);
  }
  for (let i = 0; flags & Flag.Watched && i < plan.entries.length; i++) plan.entries[i].store.markChanged(slot);
  if (flags & Steps.Arrival) announce(state, entity, slot, plan);
  else state.operation.unlock();
  plan.followUps?.run(state, entity, values);
}

function spawnFilled(
  state: WorldState,
  wanted: number,
  plan: Plan,
  values: Value,
  space: BatchSpace,
  fill: BatchOptions['fill'],
): void {
  const { entities, operation } = state;
  const { slots } = space;
  let count = plan.plain ? wanted : 0;
  for (let start = 0; start < count; start += Chunk.Slots) {
    writeByWords(state, start, Math.min(count, start + Chunk.Slots), plan, values, space);
  }
  for (let left = wanted - count; left > 0; left--) {
    const entity = takeHeld(state, plan, values);
    if (entity === NO_ENTITY) continue;
    slots[count++] = entities.slot(entity);
    populate(state, entities.slot(entity), plan, values);
  }

  operation.lock();
  try {
    const result = fill(slots, count);
    if (result !== undefined && state.settings.debug) refusePromise(result);
  } catch (error) {
    state.faults.add(error, '`fill` of spawnBatch', NO_ENTITY);
  }
  operation.unlock();
  tellWatchers(plan, slots, count, plan.plain);
  if (plan.needsCheck === false && !isHeard(state, plan)) return;
  for (let k = 0; k < count; k++) {
    const entity = entities.at(slots[k]);
    announce(state, entity, slots[k], plan);
    plan.followUps?.run(state, entity, values);
  }
}

/** Makes held slots alive, lists them in `space.slots` from `start` to `end`, and writes their rows. */
function writeByWords(
  state: WorldState,
  start: number,
  end: number,
  plan: Plan,
  values: Value,
  space: BatchSpace,
): void {
  const { entities, living } = state;
  const { slots, group } = space;
  const { entries } = plan;
  let ascending = true;
  entities.unhold(end - start);
  entities.claim(end - start);
  for (let listed = start, last = -1; listed < end; last = group[0]) {
    listed = entities.takeWord(slots, listed, end, group, 0);
    // Slots that were resting come last, wherever they lie.
    if (group[0] <= last) ascending = false;
    living?.addWord(group[0], group, 1);
    for (let i = 0; i < entries.length; i++) entries[i].store.addWord(group[0], group, 1);
  }
  plan.template().writeMany(slots, start, end, ascending, values);
}

function tellWatchers({ entries }: Plan, slots: Int32Array, count: number, isNew: boolean): void {
  for (let i = 0; i < entries.length; i++) {
    const { store } = entries[i];
    if (store.flags & Flag.Watched) for (let k = 0; k < count; k++) store.written(slots[k], isNew);
  }
}
