import type { Component } from '../api/component.js';
import type { Entity } from '../api/entity.js';
import type { WorldMethods } from '../api/world.js';
import type { EcsError } from '../errors.js';
import { Queries } from '../query/queries.js';
import { CommandBuffer } from '../queue/buffer.js';
import { Cascade } from '../queue/cascade.js';
import { NO_ENTITY } from '../schema/entity.js';
import { KeyedValues } from '../schema/key.js';
import { PartReader } from '../schema/value.js';
import { ValueStack } from '../schema/value-stack.js';
import type { MemoryMode } from '../storage/arena.js';
import { Storage } from '../storage/storage.js';
import type { Store } from '../storage/store.js';
import { type Run, type Tracer, warn } from './callback.js';
import { Faults } from './faults.js';
import { Listeners } from './listeners.js';
import { Operation } from './operation.js';
import { Plans } from './plans.js';

export interface Settings {
  readonly capacity: number;
  readonly memory?: MemoryMode;
  readonly onError?: (error: EcsError) => void;
  readonly onWarning?: (code: string, entity: Entity, component?: Component) => void;
  readonly debug?: boolean;
}

/** A world's data, and the parts that act on it. What a feature keeps goes in an `Extension`, not here. */
export class WorldState extends Storage {
  readonly operation = new Operation();
  readonly listeners: Listeners;
  readonly plans: Plans = new Plans(this);
  readonly queries: Queries = new Queries(this);
  readonly buffer = new CommandBuffer();
  readonly cascade = new Cascade();
  readonly faults: Faults;
  readonly parts = new PartReader();
  /** Where a direct call copies its parts. */
  readonly staging = new ValueStack();
  readonly resources = new KeyedValues();
  tracer: Tracer | null = null;
  /** With `debug`, makes the `matches` of a query or an order refuse a read after a structural change. */
  declare guardMatches?: (query: { matches(): unknown }, isSteady?: boolean) => void;
  private readonly names = new Set<string>();

  constructor(
    readonly world: WorldMethods,
    readonly settings: Settings,
    wrap: (run: Run) => Run,
  ) {
    super(settings.capacity, settings.memory);
    this.listeners = new Listeners(wrap);
    this.faults = new Faults(settings.onError);
  }

  protected met(store: Store): void {
    const { component, name } = store.definition;
    this.listeners.addRows(store);
    if (this.names.has(name)) this.buffer.interrupt(() => warn(this, 'DUPLICATE_NAME', NO_ENTITY, component));
    this.names.add(name);
  }
}
