import type { Commands } from '../api/commands.js';
import type { Component, Part } from '../api/component.js';
import type { Entity } from '../api/entity.js';
import type { EventValue } from '../api/event.js';
import type { WorldMethods } from '../api/world.js';
import { requireFunction } from '../errors.js';
import { eventAction } from '../lifecycle/event-action.js';
import type { WorldState } from '../lifecycle/state.js';
import { Op } from '../queue/buffer.js';
import { NO_ENTITY, requireEntity } from '../schema/entity.js';
import type { EventDefinition } from '../schema/event.js';
import type { Layout } from '../schema/layout.js';
import { definitionOf, eventValue } from '../schema/value.js';
import { gather } from '../schema/value-stack.js';

/** Checks each call and writes it into the buffer. A call that is refused leaves nothing there. */
export class CommandWriter implements Commands {
  // Not a #private field, which a bundler for older browsers turns into a WeakMap.
  declare readonly '~owner': WorldState;

  constructor(state: WorldState) {
    Object.defineProperty(this, '~owner', { value: state });
  }

  spawn(...parts: Part[]): Entity {
    const state = this['~owner'];
    // A restore drops the commands of its callbacks, so those must not fail for want of a slot.
    if (state.operation.restoring === true) return NO_ENTITY;
    const index = pushParts(state, 1, parts.length, ...parts);
    const entity = state.entities.reserve();
    state.buffer.close(Op.Spawn, index, entity);
    return entity;
  }

  insert(entity: Entity, ...parts: Part[]): void {
    const state = this['~owner'];
    requireEntity(entity);
    if (parts.length === 1 && queueInsertFast(state, entity, parts[0])) return;
    if (state.operation.restoring === true) return;
    state.buffer.close(Op.Insert, pushParts(state, 0, parts.length, ...parts), entity);
  }

  insertIfNew(entity: Entity, ...parts: Part[]): void {
    const state = this['~owner'];
    requireEntity(entity);
    if (state.operation.restoring === true) return;
    state.buffer.close(Op.InsertIfNew, pushParts(state, 0, parts.length, ...parts), entity);
  }

  remove(entity: Entity, ...components: Component[]): void {
    const { plans, buffer } = this['~owner'];
    requireEntity(entity);
    const layout =
      components.length === 1
        ? definitionOf(components[0]).layout
        : gather(plans.root, null, components.length, ...components);
    buffer.add(Op.Remove, plans.of(layout).index, entity);
  }

  despawn(entity: Entity): void {
    requireEntity(entity);
    this['~owner'].buffer.add(Op.Despawn, 0, entity);
  }

  trigger(event: EventValue, target: Entity = NO_ENTITY): void {
    const state = this['~owner'];
    requireEntity(target);
    const value = eventValue(event);
    const { numberCount, objectCount } = value.event as EventDefinition;
    const { index } = eventAction(state, value);
    state.buffer.open().push(value, numberCount, objectCount);
    state.buffer.close(Op.Action, index, target);
  }

  run(command: (world: WorldMethods) => void): void {
    const { buffer } = this['~owner'];
    requireFunction('A command', command);
    buffer.open().pushObject(command);
    buffer.close(Op.Run, 0, NO_ENTITY);
  }
}

/** The fast path, for one component that has only numbers. Does nothing, and says so, for any other part. */
function queueInsertFast(state: WorldState, entity: Entity, part: Part): boolean {
  const value = state.parts.read(part);
  if (value.shape === null) return false;
  const plan = state.plans.of(value.layout as Layout);
  if (plan.plain === false) return false;
  state.buffer.addNumbers(Op.Insert, plan.index, entity, value, value.shape.numberCount);
  return true;
}

/** Pushes the values of `count` parts, and returns the index of their plan. Queueing the command then cannot fail. */
function pushParts(state: WorldState, spawns: number, count: number, ...parts: Part[]): number {
  const { buffer, plans } = state;
  const stack = buffer.open();
  const plan = plans.of(
    count === 1 ? stack.pushPart(state.parts.read(parts[0])) : gather(plans.root, stack, count, ...parts),
  );
  buffer.makeRoom();
  if (plan.needsCheck === true) plan.admit(stack.values.objects, buffer.objectEnd, 1, spawns);
  return plan.index;
}
