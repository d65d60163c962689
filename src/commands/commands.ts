import { requireFunction } from '../errors.js';
import type { WorldState } from '../lifecycle/state.js';
import type { Component, Part } from '../schema/component.js';
import { type Entity, NO_ENTITY } from '../schema/entity.js';
import type { EventDefinition, EventValue } from '../schema/event.js';
import { definitionOf, eventValue } from '../schema/value.js';
import { gather } from '../schema/value-stack.js';
import { requireEntity } from '../storage/entities.js';
import { Flag } from '../storage/store.js';
import type { World } from '../world/world.js';
import { type CommandBuffer, Op } from './buffer.js';

/** Structural changes, queued. Each call copies its values at once. */
export interface Commands {
  /** The handle is valid at once; the entity exists once the command has run. */
  spawn(...parts: Part[]): Entity;
  insert(entity: Entity, ...parts: Part[]): void;
  insertIfNew(entity: Entity, ...parts: Part[]): void;
  remove(entity: Entity, ...components: Component[]): void;
  despawn(entity: Entity): void;
  trigger(event: EventValue, target?: Entity): void;
  /** Runs `command` in its turn, with the whole world. */
  run(command: (world: World) => void): void;
}

/** Checks each call and writes it into the buffer. */
export class CommandWriter implements Commands {
  readonly #state: WorldState;
  readonly #buffer: CommandBuffer;

  constructor(state: WorldState) {
    this.#state = state;
    this.#buffer = state.buffer;
  }

  spawn(...parts: Part[]): Entity {
    const id = this.#push(parts.length, ...parts);
    const entity = this.#state.entities.reserve();
    this.#buffer.close(Op.Spawn, id, entity);
    return entity;
  }

  insert(entity: Entity, ...parts: Part[]): void {
    requireEntity(entity);
    if (parts.length === 1 && this.#insertLone(entity, parts[0])) return;
    this.#buffer.close(Op.Insert, this.#push(parts.length, ...parts), entity);
  }

  insertIfNew(entity: Entity, ...parts: Part[]): void {
    requireEntity(entity);
    this.#buffer.close(Op.InsertIfNew, this.#push(parts.length, ...parts), entity);
  }

  remove(entity: Entity, ...components: Component[]): void {
    requireEntity(entity);
    const layout =
      components.length === 1 ? definitionOf(components[0]).layout : gather(null, components.length, ...components);
    this.#state.planOf(layout);
    this.#buffer.add(Op.Remove, layout.id, entity);
  }

  despawn(entity: Entity): void {
    requireEntity(entity);
    this.#buffer.add(Op.Despawn, 0, entity);
  }

  trigger(event: EventValue, target: Entity = NO_ENTITY): void {
    requireEntity(target);
    const value = eventValue(event);
    const definition = value.event as EventDefinition;
    const { id } = definition.dispatcherFor(this.#state, value);
    this.#buffer.open().push(value, definition.numberCount, definition.objectCount);
    this.#buffer.close(Op.Action, id, target);
  }

  run(command: (world: World) => void): void {
    requireFunction('A command', command);
    this.#buffer.open().pushObject(command);
    this.#buffer.close(Op.Run, 0, NO_ENTITY);
  }

  /** The short way, for a lone component with no objects. Does nothing, and says so, for any other part. */
  #insertLone(entity: Entity, part: Part): boolean {
    const value = this.#state.parts.read(part);
    const store = this.#state.loneStore(value.lone);
    if (store === null || store.flags & Flag.Objects) return false;
    this.#buffer.addNumbers(Op.Insert, value.lone, entity, value, store.definition.numberCount);
    return true;
  }

  /** Pushes the values of `count` parts, and returns the id of their layout if they are insertable. */
  #push(count: number, ...parts: Part[]): number {
    const stack = this.#buffer.open();
    const layout = count === 1 ? stack.pushPart(this.#state.parts.read(parts[0])) : gather(stack, count, ...parts);
    const plan = this.#state.planOf(layout);
    if (plan.needsCheck === true) plan.check(this.#buffer.stack.values.objects, this.#buffer.objectEnd);
    return layout.id;
  }
}
