import type { Component } from './component.js';
import type { Entity } from './entity.js';
import type { AnySchema, Columns, Schema } from './fields.js';
import type { DeferredWorld } from './world.js';

/** Reused between calls: read it inside the callback, never keep it. */
export interface EntityContext {
  readonly entity: Entity;
  readonly slot: number;
  /** True while entities are being loaded, cloned, restored or replicated. The library always sets it. */
  readonly loading?: boolean;
}

/** Reused between calls: read it inside the callback, never keep it. */
export interface HookContext<S extends Schema = AnySchema, Mutable extends boolean = boolean> extends EntityContext {
  readonly component: Component<S, Mutable>;
  /** This world's columns of `component`. */
  readonly columns: Columns<S, Mutable>;
  readonly loading: boolean;
}

export type Hook<S extends Schema = AnySchema, Mutable extends boolean = boolean> = (
  world: DeferredWorld,
  context: HookContext<S, Mutable>,
) => void;

export interface Hooks<S extends Schema, Mutable extends boolean = boolean> {
  /** The entity has gained the component. */
  onAdd?(world: DeferredWorld, context: HookContext<S, Mutable>): void;
  /** A value has been inserted, whether it is the first or not. */
  onInsert?(world: DeferredWorld, context: HookContext<S, Mutable>): void;
  /** The value is about to go: overwritten by an insert, removed or despawned. */
  onReplace?(world: DeferredWorld, context: HookContext<S, Mutable>): void;
  /** The entity is about to lose the component. */
  onRemove?(world: DeferredWorld, context: HookContext<S, Mutable>): void;
  /** The entity is about to be despawned. */
  onDespawn?(world: DeferredWorld, context: HookContext<S, Mutable>): void;
}
