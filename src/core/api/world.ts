import type { Commands } from './commands.js';
import type { Component, Part } from './component.js';
import type { Entity } from './entity.js';
import type { EventContext, EventType, EventValue } from './event.js';
import type { Columns, Schema, Values } from './fields.js';
import type { Hooks } from './hooks.js';
import type { ObserveOptions, Observer, Trigger } from './observers.js';
import type { Matches, Query, Term, Which } from './query.js';
import type { Resource } from './resource.js';

// A '~hint' adds nothing to a parameter's type but a remedy, which the compiler prints when an argument does not fit.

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
  set<S extends Schema>(
    entity: Entity,
    component: Component<S, true> & { readonly '~hint'?: 'an immutable component changes only by insert' },
    values: NoInfer<Partial<Values<S>>>,
  ): void;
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

export interface BatchOptions {
  /** Runs once, with the new slots in spawn order: after every row is written, and before the first hook. */
  fill(slots: Matches['slots'], count: number): void;
}

/** All that a `World` offers. The class is a layer above, so the types below it name this instead. */
export interface WorldMethods extends DeferredWorld {
  readonly capacity: number;
  readonly memory: 'wasm' | 'shared' | 'plain';
  spawn(...parts: Part[]): Entity;
  /**
   * A batch that does not fit spawns nothing. `init` writes one entity's columns just before its hooks run. `fill`
   * writes those of all at once, which is faster.
   */
  spawnBatch(
    count: number,
    part: Part,
    init?: ((slot: number, k: number, entity: Entity) => void) | BatchOptions,
  ): void;
  /** Adds components, or replaces their whole values: omitted fields take their defaults. */
  insert(entity: Entity, ...parts: Part[]): void;
  /** As `insert`, leaving out the components that the entity has. */
  insertIfNew(entity: Entity, ...parts: Part[]): void;
  /** Components that the entity lacks are ignored. */
  remove(entity: Entity, ...components: Component[]): void;
  /** False if it was already dead. */
  despawn(entity: Entity): boolean;
  /** Every entity. Hooks and observers fire. */
  despawnAll(): void;
  /** Every match of a query or an order, or the entities in a list of slots. */
  despawnAll(which: Which): void;
  /** Runs the event's observers now: the global ones, then those of `target`, then on up if it bubbles. */
  trigger(event: EventValue, target?: Entity): void;
  /** Applies the commands that were queued outside any callback. */
  flush(): void;
  /** Fills free hook phases of a component, in this world only, before the component is first added. */
  registerHooks<S extends Schema, Mutable extends boolean>(
    component: Component<S, Mutable>,
    hooks: NoInfer<Hooks<S, Mutable>>,
  ): void;
  observe<C>(on: Trigger<C>, run: (world: DeferredWorld, context: C) => void, options?: ObserveOptions): Observer;
  observe<S extends Schema>(
    on: EventType<S> & { readonly '~hint'?: 'to hear of a component, pass a trigger such as onAdd(Health)' },
    run: (world: DeferredWorld, context: Required<EventContext<S>>) => void,
    options?: ObserveOptions,
  ): Observer;
  insertResource<T>(resource: Resource<T>, value: NoInfer<T>): void;
  removeResource(resource: Resource<unknown>): void;
}
