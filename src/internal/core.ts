import type { Component } from '../core/api/component.js';
import type { Entity } from '../core/api/entity.js';
import type { Which } from '../core/api/query.js';
import type { DeferredWorld, WorldMethods } from '../core/api/world.js';
import { discard } from '../core/commands/flush.js';
import { Branded } from '../core/errors.js';
import { warn } from '../core/lifecycle/callback.js';
import type { WorldState } from '../core/lifecycle/state.js';
import { liveQueryOf } from '../core/query/query.js';
import { Op } from '../core/queue/buffer.js';
import type { Definition } from '../core/schema/component.js';
import { NO_ENTITY } from '../core/schema/entity.js';
import type { KeyedValues } from '../core/schema/key.js';
import type { Layout } from '../core/schema/layout.js';
import { unreserve } from '../core/storage/handles.js';
import { rewriters } from '../core/world/rewrite.js';
import { stateOf } from '../core/world/world.js';
import {
  type Arena,
  type Entities,
  Extension,
  type Links,
  type LiveQuery,
  type Relation,
  type Rewriter,
  type SlotList,
  type Store,
} from './data.js';
import { slotsOf } from './lists.js';

/**
 * A world, as the optional entry points see it. They may read and write its data. Its flags, counters and command buffer
 * are out of their reach: what they need of those is a method here, or a function in this folder.
 */
export class Core extends Branded {
  readonly world: WorldMethods;
  readonly capacity: number;
  readonly arena: Arena;
  readonly entities: Entities;
  /** In the order in which the world met them. */
  readonly stores: readonly Store[];
  readonly extensions: KeyedValues;
  readonly debug: boolean;
  readonly #state: WorldState;

  constructor(state: WorldState) {
    super();
    this.#state = state;
    this.world = state.world;
    this.capacity = state.capacity;
    this.arena = state.arena;
    this.entities = state.entities;
    this.stores = state.stores;
    this.extensions = state.extensions;
    this.debug = !!state.settings.debug;
  }

  /** Makes the world meet the component. */
  storeOf(definition: Definition): Store {
    return this.#state.storeOf(definition);
  }

  /** Null if the world has not met the component. */
  findStore(definition: Definition): Store | null {
    return this.#state.findStore(definition);
  }

  /** Refuses anything but a query of this world. */
  queryOf(given: unknown): LiveQuery {
    return liveQueryOf(given, this.#state);
  }

  /**
   * The slots of this world's query, order or list, in its own order: each once, and only those of the entities that it
   * stands for. It consumes a change filter's news. The result is reused.
   */
  slotsOf(which: Which): SlotList {
    return slotsOf(this.#state, which);
  }

  linksOf(relation: Relation): Links {
    return relation.links.of(this.#state);
  }

  get inCallback(): boolean {
    return this.#state.operation.inCallback;
  }

  /** Whether a flush is part done, as it is inside `commands.run`. */
  get isFlushing(): boolean {
    return this.#state.cascade.drains > 0;
  }

  /** Whether there are commands that `flush` would apply. */
  get hasWaitingCommands(): boolean {
    return this.#state.buffer.length > this.#state.cascade.claimed;
  }

  /** How many commands are in the buffer. It marks the place after which a call's own commands lie. */
  get commandMark(): number {
    return this.#state.buffer.length;
  }

  requireNoCallback(call: string): void {
    this.#state.operation.requireNoCallback(call);
  }

  /** Runs code that calls users' functions, such as codecs, with structure held still. */
  holdStill<T, A = void>(run: (argument: A) => T, argument?: A): T {
    const { operation } = this.#state;
    const wasLocked = operation.lock();
    try {
      return run(argument as A);
    } finally {
      if (!wasLocked) operation.unlock();
    }
  }

  /** Keeps the faults of all the calls that `run` makes, and reports them together once it has returned. */
  deferFaults<A = void>(run: (argument: A) => void, argument?: A): void {
    const { faults } = this.#state;
    faults.defer();
    try {
      run(argument as A);
    } finally {
      faults.resume();
    }
    faults.report(NO_ENTITY);
  }

  /** Keeps what a user's function threw, to be reported as a hook's fault is. */
  addFault(error: unknown, role: string, entity: Entity): void {
    this.#state.faults.add(error, role, entity);
  }

  warn(code: string, entity: Entity, component?: Component): void {
    warn(this.#state, code, entity, component);
  }

  /** Queues a remove, as `commands.remove` does. */
  queueRemove(entity: Entity, layout: Layout): void {
    this.#state.buffer.add(Op.Remove, this.#state.plans.of(layout).index, entity);
  }

  /** Forgets the commands from a `commandMark` on. */
  discardCommands(mark: number): void {
    discard(this.#state, mark);
  }

  /** Undoes `entities.reserve`. */
  giveBack(entity: Entity): void {
    unreserve(this.entities, entity);
    this.#state.listeners.observers?.orphan(entity);
  }

  /** Leaves, writes and arrives. Its first use allocates, so get it before reserving handles. */
  get rewriter(): Rewriter {
    return rewriters.of(this.#state);
  }

  /** Runs a structural call, under its name in a trace. */
  traced<T>(name: string, run: () => T): T {
    const { tracer } = this.#state;
    return tracer === null ? run() : tracer.directCall(name, [], run);
  }
}

const cores = /* @__PURE__ */ new Extension<Core, WorldState>((state) => new Core(state));

export function coreOf(world: DeferredWorld): Core {
  return cores.of(stateOf(world));
}

/** The world that a query is of. */
export function coreOfQuery(query: unknown): Core {
  return cores.of(liveQueryOf(query).storage as WorldState);
}
