import type { Entity } from '../api/entity.js';
import type { DeferredWorld } from '../api/world.js';
import type { Run } from '../lifecycle/callback.js';
import { warn } from '../lifecycle/callback.js';
import { despawn } from '../lifecycle/despawn.js';
import { insert, insertFast } from '../lifecycle/insert.js';
import type { Plan } from '../lifecycle/plan.js';
import { remove, removeFast } from '../lifecycle/remove.js';
import { spawnReserved } from '../lifecycle/spawn.js';
import type { WorldState } from '../lifecycle/state.js';
import { Cell, Op } from '../queue/buffer.js';
import { NO_ENTITY } from '../schema/entity.js';
import type { Value } from '../schema/value.js';

/**
 * Carries out the commands from `from` up to `to`, and returns the index of the next. It stops early after one that
 * leaves more commands in the buffer, or that may have flushed.
 */
export function applyCommands(state: WorldState, from: number, to: number): number {
  const { buffer, entities, plans } = state;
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
      runCommand(state, buffer.takeObject(values.objectAt) as Run);
      break;
    }
    if (op === Op.Spawn) spawnReserved.call(null, state, entity, plans.at(argument), values);
    else if (op === Op.Action) buffer.actions[argument].apply(entity, values);
    else if (!entities.isAlive(entity)) skip(state, op, argument, entity, values);
    else if (op === Op.Despawn) despawn.call(null, state, entity, slot);
    else if (op === Op.Remove) applyRemove(state, entity, slot, plans.at(argument));
    else applyInsert(state, entity, slot, plans.at(argument), values, op);
  }
  return next;
}

function applyInsert(state: WorldState, entity: Entity, slot: number, plan: Plan, values: Value, op: Op): void {
  if (plan.lone !== null && insertFast(state, entity, slot, plan.lone, values)) return;
  insert.call(null, state, entity, slot, plan, values, op === Op.Insert);
}

function applyRemove(state: WorldState, entity: Entity, slot: number, plan: Plan): void {
  if (plan.lone === null || !removeFast(state, entity, slot, plan.lone)) remove.call(null, state, entity, slot, plan);
}

function skip(state: WorldState, op: Op, argument: number, entity: Entity, values: Value): void {
  if (op === Op.Despawn) {
    if (state.entities.isReserved(entity)) warn(state, 'DEAD_ENTITY', entity);
    return;
  }
  const plan = state.plans.at(argument);
  plan.followUps?.run(state, NO_ENTITY, values);
  warn(state, 'DEAD_ENTITY', entity, plan.entries[0]?.store.definition.component);
}

function runCommand(state: WorldState, command: Run): void {
  const { cascade } = state;
  const { claimed } = cascade;
  cascade.claimed = state.buffer.length;
  try {
    (state.listeners.wrap(command) as (world: DeferredWorld) => void)(state.world);
  } catch (error) {
    state.faults.add(error, 'function given to commands.run', NO_ENTITY);
  } finally {
    cascade.claimed = claimed;
  }
}
