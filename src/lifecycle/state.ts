import type { CommandBuffer } from '../commands/buffer.js';
import { type EcsError, throwComponentInUse, throwHookTaken, throwStructural } from '../errors.js';
import { Queries } from '../query/queries.js';
import type { Component, Definition } from '../schema/component.js';
import { type Entity, NO_ENTITY } from '../schema/entity.js';
import { HOOK_NAMES, type Hook } from '../schema/hooks.js';
import type { Layout } from '../schema/layout.js';
import { PartReader } from '../schema/value.js';
import { ValueStack } from '../schema/value-stack.js';
import type { MemoryMode } from '../storage/arena.js';
import { MAX_COMPONENTS, place, Storage } from '../storage/storage.js';
import { Flag, type Store } from '../storage/store.js';
import type { World } from '../world/world.js';
import { type Callback, Faults, type Run, type Tracer } from './callback.js';
import type { Channel } from './channel.js';
import type { Observers } from './observers.js';
import { Plan } from './plan.js';

/** The hook and observer tables have a row per component id, with a cell per `Phase`. */
export const enum Table {
  /** After the phases: the `onEnter` and `onExit` observers that depend on the component. */
  Transition = 5,
  Width = 6,
}

export interface Settings {
  readonly memory?: MemoryMode;
  readonly onError?: (error: EcsError) => void;
  readonly onWarning?: (code: string, entity: Entity, component?: Component) => void;
}

/** A world's data, and the tables that say who hears of a change to it. */
export class WorldState extends Storage {
  /** True while a hook, an observer or an `init` may be running: structure must then hold still. */
  inCallback = false;
  /** Like a store's flags, for what listens to spawns and despawns whatever their components. */
  flags = 0;
  private readonly plans: (Plan | null)[] = [null];
  /** By layout id: the store, if the plan is one component with nothing to require, check or create. */
  private readonly loneStores: (Store | null)[] = [null];
  readonly faults = new Faults();
  readonly parts = new PartReader();
  /** Where a direct call copies its parts. */
  readonly staging = new ValueStack();

  readonly hooks: (Callback | null)[] = [];
  readonly channels: (Channel | null)[] = [];
  /** Made by the first `observe`, so that a program with no observer leaves that code out. */
  observers: Observers | null = null;
  tracer: Tracer | null = null;

  /** The ids of the components of the present operation, and the first of those that the present phase is for. */
  readonly touched = new Int32Array(MAX_COMPONENTS);
  phaseStart = 0;
  /** How many of `touched` the present operation adds or removes, or -1 if it is a spawn or a despawn. */
  flipped = 0;
  readonly entityContext = { entity: NO_ENTITY, slot: 0 };
  despawning: Channel | null = null;
  entering: Channel | null = null;
  exiting: Channel | null = null;
  /** A mark per slot that the bubbling event has left. */
  visited: Uint8Array | null = null;

  readonly queries: Queries = new Queries(this);
  /** By resource id: resources, and what the library keeps per event and per relationship. */
  readonly resources: unknown[] = [];
  private readonly names = new Set<string>();

  constructor(
    readonly world: World,
    readonly buffer: CommandBuffer,
    capacity: number,
    readonly settings: Settings,
    /** Applied to each hook and observer, once. */
    readonly wrap: (run: Run) => Run,
  ) {
    super(capacity, settings.memory);
  }

  raise(flags: number): void {
    this.flags |= flags;
  }

  planOf(layout: Layout): Plan {
    const plan = layout.id < this.plans.length ? this.plans[layout.id] : null;
    return plan === null ? this.addPlan(layout) : plan;
  }

  /** The plan of a layout that `planOf` has seen. */
  planAt(layoutId: number): Plan {
    return this.plans[layoutId] as Plan;
  }

  /** Null if the layout needs its plan, or has none yet. Most calls name one simple component, and take a short way. */
  loneStore(layoutId: number): Store | null {
    return layoutId < this.loneStores.length ? this.loneStores[layoutId] : null;
  }

  /** The short way knows nothing of transitions, so a component that has had one observed never takes it again. */
  closeShortWay(store: Store): void {
    this.planOf(store.definition.layout);
    place(this.loneStores, store.definition.id, null, null);
  }

  private addPlan(layout: Layout): Plan {
    const plan = new Plan(this, layout);
    place(this.plans, layout.id, plan, null);
    const store = plan.entries.length === 1 && !plan.creates && !plan.needsCheck ? plan.entries[0].store : null;
    if (store?.definition.layout === layout) place(this.loneStores, layout.id, store, null);
    return plan;
  }

  protected met(store: Store): void {
    const { component, name, hooks } = store.definition;
    for (let cell = 0; cell < Table.Width; cell++) {
      this.hooks.push(null);
      this.channels.push(null);
    }
    this.setHooks(store, hooks);
    if (this.names.has(name)) this.buffer.interrupt(() => this.warn('DUPLICATE_NAME', NO_ENTITY, component));
    this.names.add(name);
  }

  registerHooks(definition: Definition, hooks: (Hook | undefined)[]): void {
    const store = this.findStore(definition);
    if (store?.used) throwComponentInUse(definition.name);
    hooks.forEach((hook, phase) => {
      const taken = store ? this.hooks[store.id * Table.Width + phase] : definition.hooks[phase];
      if (hook && taken) throwHookTaken(definition.name, HOOK_NAMES[phase]);
    });
    this.setHooks(this.storeOf(definition), hooks);
  }

  private setHooks(store: Store, hooks: (Hook | undefined)[]): void {
    hooks.forEach((hook, phase) => {
      if (hook === undefined) return;
      const role = `${HOOK_NAMES[phase]} hook of ${store.definition.name}`;
      this.hooks[store.id * Table.Width + phase] = { run: this.wrap(hook), role };
      store.raise(Flag.Hook << phase);
    });
  }

  /** Undefined for an empty cell. */
  resourceAt(id: number): unknown {
    return id < this.resources.length ? this.resources[id] : undefined;
  }

  /** Fills a cell of `resources`, and returns the value. */
  keep<T>(id: number, value: T): T {
    place(this.resources, id, value, undefined);
    return value;
  }

  requireNoCallback(call: string): void {
    if (this.inCallback === true) throwStructural(call);
  }

  /** Ends an operation that set `inCallback`. */
  endCallbacks(): void {
    this.inCallback = false;
    if (this.observers !== null && this.observers.waiting !== null) this.observers.admit();
  }

  warn(code: string, entity: Entity, component?: Component): void {
    const { onWarning } = this.settings;
    if (onWarning === undefined) return;
    const { inCallback } = this;
    this.inCallback = true;
    try {
      onWarning(code, entity, component);
    } catch (error) {
      this.faults.add(error, 'onWarning handler', entity);
    }
    if (!inCallback) this.endCallbacks();
  }
}
