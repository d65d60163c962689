import type { Commands } from '../api/commands.js';
import type { Component, Part } from '../api/component.js';
import type { Entity } from '../api/entity.js';
import type { EventContext, EventType, EventValue } from '../api/event.js';
import type { Columns, Schema, Values } from '../api/fields.js';
import type { Hooks } from '../api/hooks.js';
import type { ObserveOptions, Observer, Trigger } from '../api/observers.js';
import type { Query, Term, Which } from '../api/query.js';
import type { Resource } from '../api/resource.js';
import type { BatchOptions, DeferredWorld, WorldMethods } from '../api/world.js';
import { CommandWriter } from '../commands/commands.js';
import { finish, flush } from '../commands/flush.js';
import { requireOptions, requireOwn, throwBadArgument, throwImmutable, throwMissingComponent } from '../errors.js';
import type { Run } from '../lifecycle/callback.js';
import { eventAction } from '../lifecycle/event-action.js';
import type { Observe } from '../lifecycle/observers.js';
import { WorldState } from '../lifecycle/state.js';
import { EVERY } from '../lifecycle/targets.js';
import { clausesOf } from '../query/terms.js';
import { readHooks } from '../schema/component.js';
import { NO_ENTITY, requireEntity } from '../schema/entity.js';
import { HOOK_NAMES } from '../schema/order.js';
import { resourceDefinitionOf } from '../schema/resource.js';
import { definitionOf, eventValue } from '../schema/value.js';
import { gather } from '../schema/value-stack.js';
import { RowUpdate } from '../storage/row-update.js';
import type { Store } from '../storage/store.js';
import {
  despawnEntity,
  despawnMany,
  insertPart,
  insertValues,
  removeComponent,
  removeLayout,
  spawnMany,
  spawnPart,
  spawnValues,
  staged,
} from './direct.js';
import { strictCallback } from './guards.js';
import { checkedOptions, type WorldOptions } from './options.js';
import { makeStrict, printingWarnings } from './strict.js';

/** The internals of a world, for the library's own layers. */
export function stateOf(world: DeferredWorld): WorldState {
  const state = (world as World | undefined)?.['~state'];
  if (state === undefined) throwBadArgument('The world', 'a World (from `commands`, use `commands.run`)', world);
  requireOwn(state);
  return state;
}

/** Entities, their components, and everything that listens to them. */
export class World implements WorldMethods {
  /** @internal */
  declare readonly '~state': WorldState;
  readonly commands: Commands;
  readonly capacity: number;
  readonly memory: 'wasm' | 'shared' | 'plain';

  constructor(options: WorldOptions = {}) {
    const settings = checkedOptions(options);
    const { capacity, debug } = settings;
    if (debug) settings.onWarning = printingWarnings(settings.onWarning);
    const state = new WorldState(this, settings, debug ? strictCallback : (run): Run => run);
    Object.defineProperty(this, '~state', { value: state });
    this.commands = new CommandWriter(state);
    this.capacity = capacity;
    this.memory = state.arena.mode;
    if (debug) makeStrict(this, state);
  }

  get entityCount(): number {
    return this['~state'].entities.count;
  }

  spawn(...parts: Part[]): Entity {
    const state = this['~state'];
    state.operation.requireNoCallback('spawn');
    return parts.length === 1 ? spawnPart(state, parts[0]) : spawnValues(state, staged(state, parts.length, ...parts));
  }

  spawnBatch(
    count: number,
    part: Part,
    init?: ((slot: number, k: number, entity: Entity) => void) | BatchOptions,
  ): void {
    const state = this['~state'];
    state.operation.requireNoCallback('spawnBatch');
    spawnMany(state, count, part, init);
  }

  insert(entity: Entity, ...parts: Part[]): void {
    const state = this['~state'];
    state.operation.requireNoCallback('insert');
    const slot = state.entities.liveSlot(entity, 'insert');
    if (parts.length === 1) insertPart(state, entity, slot, parts[0]);
    else insertValues(state, entity, slot, staged(state, parts.length, ...parts), true);
  }

  insertIfNew(entity: Entity, ...parts: Part[]): void {
    const state = this['~state'];
    state.operation.requireNoCallback('insertIfNew');
    const slot = state.entities.liveSlot(entity, 'insertIfNew');
    insertValues(state, entity, slot, staged(state, parts.length, ...parts), false);
  }

  remove(entity: Entity, ...components: Component[]): void {
    const state = this['~state'];
    state.operation.requireNoCallback('remove');
    const slot = state.entities.liveSlot(entity, 'remove');
    if (components.length === 1) removeComponent(state, entity, slot, components[0]);
    else removeLayout(state, entity, slot, gather(state.plans.root, null, components.length, ...components));
  }

  despawn(entity: Entity): boolean {
    const state = this['~state'];
    state.operation.requireNoCallback('despawn');
    if (!state.entities.isAlive(entity)) {
      if (typeof entity !== 'number') requireEntity(entity);
      return false;
    }
    despawnEntity(state, entity, state.entities.slot(entity));
    return true;
  }

  despawnAll(): void;
  despawnAll(which: Which): void;
  despawnAll(...which: Which[]): void {
    const state = this['~state'];
    state.operation.requireNoCallback('despawnAll');
    despawnMany(state, which.length === 0 ? EVERY : which[0]);
  }

  trigger(event: EventValue, target: Entity = NO_ENTITY): void {
    const state = this['~state'];
    state.operation.requireNoCallback('trigger');
    requireEntity(target);
    const value = eventValue(event);
    const mark = state.buffer.length;
    eventAction(state, value).apply(target, value);
    finish(state, mark, NO_ENTITY);
  }

  flush(): void {
    this['~state'].operation.requireNoCallback('flush');
    flush(this['~state']);
  }

  registerHooks<S extends Schema, Mutable extends boolean>(
    component: Component<S, Mutable>,
    hooks: NoInfer<Hooks<S, Mutable>>,
  ): void {
    this['~state'].operation.requireNoCallback('registerHooks');
    const definition = definitionOf(component);
    requireOptions(hooks, HOOK_NAMES);
    this['~state'].listeners.register(this['~state'], definition, readHooks(hooks as Hooks<Schema>));
  }

  observe<C>(on: Trigger<C>, run: (world: DeferredWorld, context: C) => void, options?: ObserveOptions): Observer;
  observe<S extends Schema>(
    on: EventType<S> & { readonly '~hint'?: 'to hear of a component, pass a trigger such as onAdd(Health)' },
    run: (world: DeferredWorld, context: Required<EventContext<S>>) => void,
    options?: ObserveOptions,
  ): Observer;
  observe(on: unknown, run: Run, options?: ObserveOptions): Observer {
    const observe = (on as { '~observe'?: Observe } | undefined)?.['~observe'];
    if (!observe) throwBadArgument('What to observe', 'a trigger such as `onAdd(Weapon)`, or an event type', on);
    return observe(this['~state'], run, options);
  }

  isAlive(entity: Entity): boolean {
    return this['~state'].entities.isAlive(entity);
  }

  has(entity: Entity, component: Component): boolean;
  has(entity: Entity, component: Component, second?: unknown): boolean {
    if (second !== undefined) refuseSecond(second);
    const state = this['~state'];
    const store = state.findComponent(component);
    return state.entities.isAlive(entity) && store !== null && store.has(state.entities.slot(entity));
  }

  get<S extends Schema>(entity: Entity, component: Component<S>): Readonly<Values<S>> {
    const state = this['~state'];
    return storeHeld(state, entity, component, 'get').columns.read(state.entities.slot(entity)) as Values<S>;
  }

  set<S extends Schema>(
    entity: Entity,
    component: Component<S, true> & { readonly '~hint'?: 'an immutable component changes only by insert' },
    values: NoInfer<Partial<Values<S>>>,
  ): void {
    const state = this['~state'];
    const store = storeHeld(state, entity, component, 'set');
    const { definition, columns } = store;
    if (definition.mutable === false) throwImmutable(component.name, entity);
    // A getter in `values` may call `set` itself, or change the world.
    const update = columns.spareUpdate ?? new RowUpdate(definition, columns);
    columns.spareUpdate = null;
    update.read(values);
    const slot = state.entities.liveSlot(entity, 'set');
    if (!store.has(slot)) throwMissingComponent('set', component.name, entity);
    update.write(slot);
    columns.spareUpdate = update;
    store.markChanged(slot);
  }

  markChanged(entity: Entity, component: Component): void;
  markChanged(entity: Entity, component: Component, second?: unknown): void {
    if (second !== undefined) refuseSecond(second);
    const state = this['~state'];
    storeHeld(state, entity, component, 'markChanged').markChanged(state.entities.slot(entity));
  }

  columns<S extends Schema, Mutable extends boolean>(component: Component<S, Mutable>): Columns<S, Mutable> {
    return this['~state'].storeOf(definitionOf(component)).columns.byName as Columns<S, Mutable>;
  }

  slotOf(entity: Entity): number {
    return this['~state'].entities.liveSlot(entity, 'slotOf');
  }

  entityAt(slot: number): Entity {
    return typeof slot === 'object' ? NO_ENTITY : this['~state'].entities.at(slot);
  }

  query(...terms: Term[]): Query {
    return this['~state'].queries.of(clausesOf(terms));
  }

  resource<T>(resource: Resource<T>): T {
    return resourceDefinitionOf(resource)['~valueIn'](this['~state'].resources) as T;
  }

  hasResource(resource: Resource<unknown>): boolean {
    return resourceDefinitionOf(resource).findIn(this['~state'].resources) !== null;
  }

  insertResource<T>(resource: Resource<T>, value: NoInfer<T>): void {
    resourceDefinitionOf(resource).setIn(this['~state'].resources, value);
  }

  removeResource(resource: Resource<unknown>): void {
    resourceDefinitionOf(resource).deleteIn(this['~state'].resources);
  }

  /** @internal */
  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return `World { entityCount: ${this.entityCount}, capacity: ${this.capacity}, memory: '${this.memory}' }`;
  }
}

/** Anything else may be an index, as in `components.every(world.has.bind(world, entity))`. */
function refuseSecond(given: unknown): void {
  if (typeof given === 'function') throwBadArgument('A second component', 'in a call of its own', given);
}

function storeHeld(state: WorldState, entity: Entity, component: Component, call: string): Store {
  const slot = state.entities.liveSlot(entity, call);
  const store = state.findComponent(component);
  if (store === null || !store.has(slot)) throwMissingComponent(call, component.name, entity);
  return store;
}
