import { finish } from '../commands/flush.js';
import { type Init, spawnBatch } from '../lifecycle/batch.js';
import { despawnAny, despawnQuietly } from '../lifecycle/despawn.js';
import { finishAdding, insert } from '../lifecycle/insert.js';
import type { Plan } from '../lifecycle/plan.js';
import { remove, removeHeard } from '../lifecycle/remove.js';
import { announce, populate, spawnReserved } from '../lifecycle/spawn.js';
import type { WorldState } from '../lifecycle/state.js';
import type { Component, Part } from '../schema/component.js';
import { type Entity, NO_ENTITY } from '../schema/entity.js';
import type { Layout } from '../schema/layout.js';
import { definitionOf, type Value } from '../schema/value.js';
import { gather } from '../schema/value-stack.js';
import { Flag } from '../storage/store.js';

// The direct structural calls: each reads its arguments, runs one operation, and applies what that caused.

/** The short way serves a lone component that nothing listens to. */
export function spawnOne(state: WorldState, part: Part): Entity {
  const value = state.parts.read(part);
  const store = state.loneStore(value.lone);
  if (store === null || (store.flags | state.flags) & Flag.Arriving) return spawnValues(state, value);
  const { entities } = state;
  entities.claim(1);
  const entity = entities.take();
  const slot = entities.slot(entity);
  if (state.living !== null) state.living.add(slot);
  store.attach(slot);
  store.write(slot, value, 0, 0, true);
  return entity;
}

/** @noinline */
export function spawnValues(state: WorldState, values: Value): Entity {
  const plan = state.planOf(values.layout as Layout);
  if (plan.plain === false) return spawnWithObjects(state, plan, values);
  const { entities } = state;
  entities.claim(1);
  const entity = entities.take();
  const slot = entities.slot(entity);
  const flags = populate(state, slot, plan, values);
  if (flags & Flag.Arriving) {
    const mark = state.buffer.length;
    announce(state, entity, slot, plan, flags);
    finish(state, mark, entity);
  }
  return entity;
}

function spawnWithObjects(state: WorldState, plan: Plan, given: Value): Entity {
  const mark = state.buffer.length;
  const values = state.staging.steady(given);
  if (plan.needsCheck === true) plan.check(values.objects, 0);
  const entity = spawnReserved(state, state.entities.reserve(), plan, values);
  finishWriting(state, mark, entity);
  return entity;
}

export function spawnMany(state: WorldState, count: number, part: Part, init: Init | undefined): void {
  const values = staged(state, 1, part);
  const mark = state.buffer.length;
  spawnBatch(state, count, checkedPlan(state, values), values, init);
  finishWriting(state, mark, NO_ENTITY);
}

export function insertOne(state: WorldState, entity: Entity, slot: number, part: Part): void {
  const value = state.parts.read(part);
  const store = state.loneStore(value.lone);
  if (store !== null && store.attach(slot)) {
    if (store.flags === 0) return;
    const mark = state.buffer.length;
    finishAdding(state, entity, slot, store, value);
    finish(state, mark, NO_ENTITY);
  } else {
    insertValues(state, entity, slot, value.scattered === true ? staged(state, 1, part) : value, true);
  }
}

export function insertValues(state: WorldState, entity: Entity, slot: number, values: Value, overwrite: boolean): void {
  const mark = state.buffer.length;
  insert(state, entity, slot, checkedPlan(state, values), values, overwrite);
  finishWriting(state, mark, NO_ENTITY);
}

export function removeOne(state: WorldState, entity: Entity, slot: number, component: Component): void {
  const definition = definitionOf(component);
  const store = state.loneStore(definition.id);
  if (store === null) {
    removeLayout(state, entity, slot, definition.layout);
  } else if (store.flags & Flag.Removing) {
    const mark = state.buffer.length;
    removeHeard(state, entity, slot, store);
    finish(state, mark, NO_ENTITY);
  } else {
    store.detach(slot);
  }
}

export function removeLayout(state: WorldState, entity: Entity, slot: number, layout: Layout): void {
  const mark = state.buffer.length;
  remove(state, entity, slot, state.planOf(layout));
  finish(state, mark, NO_ENTITY);
}

export function despawnOne(state: WorldState, entity: Entity, slot: number): void {
  if (despawnQuietly(state, slot)) return;
  const mark = state.buffer.length;
  despawnAny(state, entity, slot);
  finish(state, mark, NO_ENTITY);
}

/** A copy of the values of `count` parts, with their layout. */
export function staged(state: WorldState, count: number, ...parts: Part[]): Value {
  const { staging } = state;
  staging.truncate(0, 0);
  staging.values.layout = gather(staging, count, ...parts);
  return staging.values;
}

function checkedPlan(state: WorldState, values: Value): Plan {
  const plan = state.planOf(values.layout as Layout);
  if (plan.needsCheck === true) plan.check(values.objects, 0);
  return plan;
}

/** As `finish`, and lets go of any staged objects. */
function finishWriting(state: WorldState, mark: number, spawned: Entity): void {
  if (state.staging.objectTop !== 0) state.staging.truncate(0, 0);
  finish(state, mark, spawned);
}
