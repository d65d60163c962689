import type { Component, Part } from './component.js';
import type { Entity } from './entity.js';
import type { EventValue } from './event.js';
import type { WorldMethods } from './world.js';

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
  run(command: (world: WorldMethods) => void): void;
}
