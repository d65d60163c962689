import type { Component, Part } from '../api/component.js';
import type { Entity } from '../api/entity.js';
import type { Which } from '../api/query.js';
import type { BatchOptions } from '../api/world.js';
import { finish } from '../commands/flush.js';
import { requireInteger, requireOptions, throwBadArgument } from '../errors.js';
import { type Init, spawnBatch } from '../lifecycle/batch.js';
import { despawnFast, despawnWord, fireDespawn, release } from '../lifecycle/despawn.js';
import { insert, insertFast } from '../lifecycle/insert.js';
import type { Plan } from '../lifecycle/plan.js';
import { remove, removeFast } from '../lifecycle/remove.js';
import { announce, populate, spawnReserved } from '../lifecycle/spawn.js';
import type { WorldState } from '../lifecycle/state.js';
import { pushTargets } from '../lifecycle/targets.js';
import { NO_ENTITY } from '../schema/entity.js';
import type { Layout } from '../schema/layout.js';
import { Steps } from '../schema/order.js';
import { definitionOf, type Value } from '../schema/value.js';
import { gather } from '../schema/value-stack.js';
import { Flag } from '../storage/store.js';

// The direct structural calls: each reads its arguments, runs one operation, and applies what that caused.
//
// V8 inlines up to a budget, in whatever order functions grow hot, so a general path can take the room that a fast one
// needs. It does not inline `f.call(null, …)`, so that is how a fast path hands over to a general one.

/** The fast path serves one simple component that nothing listens to. */
export function spawnPart(state: WorldState, part: Part): Entity {
  const value = state.parts.read(part);
  const store = state.cachedStore(value);
  if (store === null || (store.flags | state.listeners.flags) & (Steps.Arrival | Flag.General)) {
    return spawnValues.call(null, state, value);
  }
  const { entities } = state;
  entities.claim(1);
  const entity = entities.take();
  const slot = entities.slot(entity);
  if (state.living !== null) state.living.add(slot);
  store.attach(slot);
  store.write(slot, value, 0, 0, true);
  return entity;
}

export function spawnValues(state: WorldState, values: Value): Entity {
  const plan = state.plans.of(values.layout as Layout);
  if (plan.plain === false) return spawnWithObjects.call(null, state, plan, values);
  const { entities } = state;
  entities.claim(1);
  const entity = entities.take();
  const slot = entities.slot(entity);
  if (populate(state, slot, plan, values) & Steps.Arrival) {
    const mark = state.buffer.length;
    announce(state, entity, slot, plan);
    finish(state, mark, entity);
  }
  return entity;
}

function spawnWithObjects(state: WorldState, plan: Plan, given: Value): Entity {
  const mark = state.buffer.length;
  const values = state.staging.steady(given);
  if (plan.needsCheck === true) plan.admit(values.objects, 0, 1, 1);
  const entity = spawnReserved(state, state.entities.reserve(), plan, values);
  finishWriting(state, mark, entity);
  return entity;
}

export function spawnMany(state: WorldState, count: number, part: Part, how: Init | BatchOptions | undefined): void {
  requireInteger('The count', count, 0, Number.MAX_SAFE_INTEGER);
  const init = typeof how === 'function' ? how : undefined;
  const fill = how === init ? undefined : (how as BatchOptions | null)?.fill;
  // Arrays have a `fill` too.
  if (how !== undefined && (typeof (init ?? fill) !== 'function' || (init ? '~value' : 'length') in how)) {
    throwBadArgument('The last argument of `spawnBatch`', '`init` or `{ fill }` (`bundle` several parts)', how);
  }
  if (fill !== undefined) requireOptions(how as object, BATCH_OPTIONS);
  const values = staged(state, 1, part);
  const mark = state.buffer.length;
  spawnBatch(state, count, state.plans.of(values.layout as Layout), values, init, fill);
  finishWriting(state, mark, NO_ENTITY);
}

const BATCH_OPTIONS = ['fill'];

export function insertPart(state: WorldState, entity: Entity, slot: number, part: Part): void {
  const value = state.parts.read(part);
  const store = state.cachedStore(value);
  const mark = state.buffer.length;
  if (store !== null && store.flags === 0) store.attach(slot);
  else if (store !== null && insertFast.call(null, state, entity, slot, store, value) === true)
    finish(state, mark, NO_ENTITY);
  else insertValues.call(null, state, entity, slot, value, true);
}

export function insertValues(state: WorldState, entity: Entity, slot: number, given: Value, overwrite: boolean): void {
  const mark = state.buffer.length;
  const plan = state.plans.of(given.layout as Layout);
  const values = state.staging.steady(given);
  if (plan.needsCheck === true) plan.admit(values.objects, 0, 1, 0);
  insert(state, entity, slot, plan, values, overwrite);
  finishWriting(state, mark, NO_ENTITY);
}

export function removeComponent(state: WorldState, entity: Entity, slot: number, component: Component): void {
  const store = state.findComponent(component);
  const mark = state.buffer.length;
  if (store !== null && (store.flags & (Steps.Departure | Steps.Transitions | Flag.WatchedLeaving)) === 0)
    store.detach(slot);
  else if (store !== null && removeFast.call(null, state, entity, slot, store) === true) finish(state, mark, NO_ENTITY);
  else removeLayout.call(null, state, entity, slot, definitionOf(component).layout);
}

export function removeLayout(state: WorldState, entity: Entity, slot: number, layout: Layout): void {
  const mark = state.buffer.length;
  remove(state, entity, slot, state.plans.of(layout));
  finish(state, mark, NO_ENTITY);
}

export function despawnEntity(state: WorldState, entity: Entity, slot: number): void {
  if (despawnFast(state, slot) === false) despawnAndFinish.call(null, state, entity, slot);
}

function despawnAndFinish(state: WorldState, entity: Entity, slot: number): void {
  const mark = state.buffer.length;
  fireDespawn(state, entity, slot);
  release(state, entity, slot);
  finish(state, mark, NO_ENTITY);
}

export function despawnMany(state: WorldState, which: Which): void {
  const { scratch } = state.queries;
  const mark = state.buffer.length;
  const start = scratch.top;
  const pairs = pushTargets(state, which);
  for (let at = start, end = scratch.top; at < end; at += 2) despawnWord(state, pairs[at], pairs, at + 1);
  scratch.top = start;
  finish(state, mark, NO_ENTITY);
}

/** A copy of the values of `count` parts, with their layout. */
export function staged(state: WorldState, count: number, ...parts: Part[]): Value {
  const { staging } = state;
  staging.truncate(0, 0);
  staging.values.layout = gather(state.plans.root, staging, count, ...parts);
  return staging.values;
}

/** As `finish`, and lets go of any staged objects. */
export function finishWriting(state: WorldState, mark: number, spawned: Entity): void {
  if (state.staging.objectTop !== 0) state.staging.truncate(0, 0);
  finish(state, mark, spawned);
}
