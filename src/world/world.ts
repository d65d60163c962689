import { CommandBuffer } from '../commands/buffer.js';
import { type Commands, CommandWriter } from '../commands/commands.js';
import { finish, flush } from '../commands/flush.js';
import {
  requireFunction,
  requireInteger,
  requireOptions,
  throwBadArgument,
  throwImmutable,
  throwMissingComponent,
} from '../errors.js';
import { despawnAll } from '../lifecycle/batch.js';
import type { Run } from '../lifecycle/callback.js';
import type { Observe, Observer } from '../lifecycle/observers.js';
import { WorldState } from '../lifecycle/state.js';
import type { Trigger } from '../lifecycle/triggers.js';
import { liveQueryOf, type Query } from '../query/query.js';
import type { Term } from '../query/terms.js';
import { type Component, type Part, readHooks } from '../schema/component.js';
import { type Entity, NO_ENTITY } from '../schema/entity.js';
import type { EventContext, EventDefinition, EventType, EventValue } from '../schema/event.js';
import type { Columns, Schema, Values } from '../schema/fields.js';
import { HOOK_NAMES, type Hooks } from '../schema/hooks.js';
import type { Resource } from '../schema/resource.js';
import { definitionOf, eventValue } from '../schema/value.js';
import { gather } from '../schema/value-stack.js';
import { requireEntity } from '../storage/entities.js';
import type { Store } from '../storage/store.js';
import type { DeferredWorld } from './deferred-world.js';
import {
  despawnOne,
  insertOne,
  insertValues,
  removeLayout,
  removeOne,
  spawnMany,
  spawnOne,
  spawnValues,
  staged,
} from './direct.js';
import { checkedOptions, type WorldOptions } from './options.js';
import { getResource, hasResource, insertResource, removeResource } from './resources.js';
import { makeStrict, printingWarnings, strictCallback } from './strict.js';

/** The internals of a world, for the library's own layers. */
export function stateOf(world: DeferredWorld): WorldState {
  const state = (world as World | undefined)?.['~state'];
  if (state === undefined) throwBadArgument('The world', 'a World', world);
  return state;
}

/** Entities, their components, and everything that listens to them. */
export class World implements DeferredWorld {
  /** @internal */
  declare readonly '~state': WorldState;
  readonly commands: Commands;
  readonly capacity: number;
  readonly memory: 'wasm' | 'shared' | 'plain';

  constructor(options: WorldOptions = {}) {
    const settings = checkedOptions(options);
    const { capacity, debug } = settings;
    if (debug) settings.onWarning = printingWarnings(settings.onWarning);
    const state = new WorldState(this, new CommandBuffer(), capacity, settings, debug ? strictCallback : unwrapped);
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
    state.requireNoCallback('spawn');
    return parts.length === 1 ? spawnOne(state, parts[0]) : spawnValues(state, staged(state, parts.length, ...parts));
  }

  /** `init` writes columns before the entity's hooks run. A batch that does not fit spawns nothing. */
  spawnBatch(count: number, part: Part, init?: (slot: number, k: number, entity: Entity) => void): void {
    const state = this['~state'];
    state.requireNoCallback('spawnBatch');
    requireInteger('The count', count, 0, Number.MAX_SAFE_INTEGER);
    if (init !== undefined) requireFunction('`init`', init);
    if (init !== undefined && '~value' in init) throwBadArgument('`init`', 'a callback (`bundle` the parts)', init);
    spawnMany(state, count, part, init);
  }

  /** Adds components, or replaces their whole values: omitted fields take their defaults. */
  insert(entity: Entity, ...parts: Part[]): void {
    const state = this['~state'];
    state.requireNoCallback('insert');
    const slot = state.entities.liveSlot(entity, 'insert');
    if (parts.length === 1) insertOne(state, entity, slot, parts[0]);
    else insertValues(state, entity, slot, staged(state, parts.length, ...parts), true);
  }

  /** As `insert`, leaving out the components that the entity has. */
  insertIfNew(entity: Entity, ...parts: Part[]): void {
    const state = this['~state'];
    state.requireNoCallback('insertIfNew');
    const slot = state.entities.liveSlot(entity, 'insertIfNew');
    insertValues(state, entity, slot, staged(state, parts.length, ...parts), false);
  }

  /** Components that the entity lacks are ignored. */
  remove(entity: Entity, ...components: Component[]): void {
    const state = this['~state'];
    state.requireNoCallback('remove');
    const slot = state.entities.liveSlot(entity, 'remove');
    if (components.length === 1) removeOne(state, entity, slot, components[0]);
    else removeLayout(state, entity, slot, gather(null, components.length, ...components));
  }

  /** False if it was already dead. */
  despawn(entity: Entity): boolean {
    const state = this['~state'];
    state.requireNoCallback('despawn');
    if (!state.entities.isAlive(entity)) {
      requireEntity(entity);
      return false;
    }
    despawnOne(state, entity, state.entities.slot(entity));
    return true;
  }

  /** Every match, or with no query every entity. Hooks and observers fire. */
  despawnAll(query?: Query): void {
    const state = this['~state'];
    state.requireNoCallback('despawnAll');
    const mark = state.buffer.length;
    despawnAll(state, query === undefined ? null : liveQueryOf(query, state).peek());
    finish(state, mark, NO_ENTITY);
  }

  /** Runs the event's observers now: the global ones, then those of `target`, then on up if it bubbles. */
  trigger(event: EventValue, target: Entity = NO_ENTITY): void {
    const state = this['~state'];
    state.requireNoCallback('trigger');
    requireEntity(target);
    const value = eventValue(event);
    const mark = state.buffer.length;
    (value.event as EventDefinition).dispatcherFor(state, value).apply(target, value);
    finish(state, mark, NO_ENTITY);
  }

  /** Applies the commands that were queued outside any callback. */
  flush(): void {
    this['~state'].requireNoCallback('flush');
    flush(this['~state']);
  }

  /** Fills free hook phases of a component, in this world only, before the component is first added. */
  registerHooks<S extends Schema, Mutable extends boolean>(
    component: Component<S, Mutable>,
    hooks: NoInfer<Hooks<S, Mutable>>,
  ): void {
    this['~state'].requireNoCallback('registerHooks');
    const definition = definitionOf(component);
    requireOptions(hooks, HOOK_NAMES);
    this['~state'].registerHooks(definition, readHooks(hooks as Hooks<Schema>));
  }

  /** With `entity`, the observer hears only that entity, and goes with it. */
  observe<C>(on: Trigger<C>, run: (world: DeferredWorld, context: C) => void, options?: { entity?: Entity }): Observer;
  observe<S extends Schema>(
    on: EventType<S>,
    run: (world: DeferredWorld, context: EventContext<S>) => void,
    options?: { entity?: Entity },
  ): Observer;
  observe(on: unknown, run: Run, options: { entity?: Entity } = {}): Observer {
    const state = this['~state'];
    requireFunction('An observer', run);
    requireOptions(options, ['entity']);
    const { entity } = options;
    if (entity !== undefined && !state.entities.isReserved(entity)) state.entities.liveSlot(entity, 'observe');
    const observe = (on as { '~observe'?: Observe } | undefined)?.['~observe'];
    if (!observe) throwBadArgument('What to observe', 'a trigger such as `onAdd(Weapon)`, or an event type', on);
    return observe(state, state.wrap(run), entity);
  }

  isAlive(entity: Entity): boolean {
    return this['~state'].entities.isAlive(entity);
  }

  has(entity: Entity, component: Component): boolean {
    const state = this['~state'];
    const store = state.findStore(definitionOf(component));
    return store !== null && state.entities.isAlive(entity) && store.has(state.entities.slot(entity));
  }

  get<S extends Schema>(entity: Entity, component: Component<S>): Readonly<Values<S>> {
    const state = this['~state'];
    return storeHeld(state, entity, component, 'get').columns.read(state.entities.slot(entity)) as Values<S>;
  }

  set<S extends Schema>(entity: Entity, component: Component<S, true>, values: NoInfer<Partial<Values<S>>>): void {
    const state = this['~state'];
    const store = storeHeld(state, entity, component, 'set');
    if (!store.definition.mutable) throwImmutable(component.name, entity);
    const given = store.columns.convert(store.definition.requireValues(values));
    // Asked again, since a getter in `values` may have changed the world.
    storeHeld(state, entity, component, 'set');
    const slot = state.entities.slot(entity);
    store.columns.update(slot, given);
    store.markChanged(slot);
  }

  markChanged(entity: Entity, component: Component): void {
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
    return this['~state'].entities.at(slot);
  }

  query(...terms: Term[]): Query {
    return this['~state'].queries.get(terms);
  }

  resource<T>(resource: Resource<T>): T {
    return getResource(this['~state'], resource) as T;
  }

  hasResource(resource: Resource<unknown>): boolean {
    return hasResource(this['~state'], resource);
  }

  insertResource<T>(resource: Resource<T>, value: NoInfer<T>): void {
    insertResource(this['~state'], resource, value);
  }

  removeResource(resource: Resource<unknown>): void {
    removeResource(this['~state'], resource);
  }

  /** @internal */
  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return `World { entityCount: ${this.entityCount}, capacity: ${this.capacity}, memory: '${this.memory}' }`;
  }
}

function unwrapped(run: Run): Run {
  return run;
}

function storeHeld(state: WorldState, entity: Entity, component: Component, call: string): Store {
  const slot = state.entities.liveSlot(entity, call);
  const store = state.findStore(definitionOf(component));
  if (store === null || !store.has(slot)) throwMissingComponent(call, component.name, entity);
  return store;
}
