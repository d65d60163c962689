import type { Run } from '../lifecycle/callback.js';
import { despawn } from '../lifecycle/despawn.js';
import { finishAdding, insert } from '../lifecycle/insert.js';
import { remove, removeHeard } from '../lifecycle/remove.js';
import { spawnReserved } from '../lifecycle/spawn.js';
import type { WorldState } from '../lifecycle/state.js';
import { type Entity, NO_ENTITY } from '../schema/entity.js';
import type { Value } from '../schema/value.js';
import { Flag } from '../storage/store.js';
import type { DeferredWorld } from '../world/deferred-world.js';
import { Cell, Op } from './buffer.js';

/**
 * Carries out the commands from `from` up to `to`, and returns the index of the next. It stops early after one that
 * leaves more commands in the buffer, or that may have flushed.
 * @noinline
 */
export function applyCommands(state: WorldState, from: number, to: number): number {
  const { buffer, entities } = state;
  const { records, length } = buffer;
  const { values } = buffer.stack;
  let next = from;
  while (next < to && buffer.length === length) {
    const at = next++ * Cell.Count;
    const op: Op = records[at + Cell.Code] & 7;
    const argument = records[at + Cell.Code] >> 3;
    const entity = records[at + Cell.Entity] as unknown as Entity;
    const slot = entities.slot(entity);
    values.at = records[at + Cell.NumberAt];
    values.objectAt = records[at + Cell.ObjectAt];

    if (op === Op.Run) {
      runCommand(state, values.objects[values.objectAt] as Run);
      break;
    }
    if (op === Op.Spawn) spawnReserved(state, entity, state.planAt(argument), values);
    else if (op === Op.Action) buffer.actions[argument].apply(entity, values);
    else if (!entities.isAlive(entity)) skip(state, op, argument, entity);
    else if (op === Op.Despawn) despawn(state, entity, slot);
    else if (op === Op.Remove) applyRemove(state, entity, slot, argument);
    else applyInsert(state, entity, slot, argument, values, op);
  }
  return next;
}

function applyInsert(state: WorldState, entity: Entity, slot: number, layoutId: number, values: Value, op: Op): void {
  const store = state.loneStore(layoutId);
  if (store !== null && store.attach(slot)) {
    if (store.flags !== 0) finishAdding(state, entity, slot, store, values);
  } else {
    insert(state, entity, slot, state.planAt(layoutId), values, op === Op.Insert);
  }
}

function applyRemove(state: WorldState, entity: Entity, slot: number, layoutId: number): void {
  const store = state.loneStore(layoutId);
  if (store === null) remove(state, entity, slot, state.planAt(layoutId));
  else if (store.flags & Flag.Removing) removeHeard(state, entity, slot, store);
  else store.detach(slot);
}

function skip(state: WorldState, op: Op, argument: number, entity: Entity): void {
  if (op !== Op.Despawn)
    state.warn('DEAD_ENTITY', entity, state.planAt(argument).entries[0]?.store.definition.component);
  else if (state.entities.isReserved(entity)) state.warn('DEAD_ENTITY', entity);
}

function runCommand(state: WorldState, command: Run): void {
  const { buffer } = state;
  const { claimed } = buffer;
  buffer.claimed = buffer.length;
  try {
    (state.wrap(command) as (world: DeferredWorld) => void)(state.world);
  } catch (error) {
    state.faults.add(error, 'function given to commands.run', NO_ENTITY);
  }
  buffer.claimed = claimed;
}
