import type { Commands } from '../commands/commands.js';
import type { Query } from '../query/query.js';
import type { Term } from '../query/terms.js';
import type { Component } from '../schema/component.js';
import type { Entity } from '../schema/entity.js';
import type { Columns, Schema, Values } from '../schema/fields.js';
import type { Resource } from '../schema/resource.js';

/** What hooks and observers get: read and write data, queue everything structural. */
export interface DeferredWorld {
  readonly commands: Commands;
  readonly entityCount: number;
  isAlive(entity: Entity): boolean;
  /** False for a dead entity. */
  has(entity: Entity, component: Component): boolean;
  /** A copy. Throws if the entity is dead or lacks the component. */
  get<S extends Schema>(entity: Entity, component: Component<S>): Readonly<Values<S>>;
  /** Writes fields in place and marks the change. Fires no hook. */
  set<S extends Schema>(entity: Entity, component: Component<S, true>, values: NoInfer<Partial<Values<S>>>): void;
  /** For `Changed` queries, after a write to a column. */
  markChanged(entity: Entity, component: Component): void;
  /** The same arrays for the life of the world. */
  columns<S extends Schema, Mutable extends boolean>(component: Component<S, Mutable>): Columns<S, Mutable>;
  /** The entity's index in every column, for as long as it lives. */
  slotOf(entity: Entity): number;
  /** NO_ENTITY for a free slot. */
  entityAt(slot: number): Entity;
  /** The same terms give the same query, unless they include `Added` or `Changed`. */
  query(...terms: Term[]): Query;
  resource<T>(resource: Resource<T>): T;
  hasResource(resource: Resource<unknown>): boolean;
}
