import type { Entity } from '../api/entity.js';
import type { EntityContext } from '../api/hooks.js';
import type { ObserveOptions, Observer } from '../api/observers.js';
import { allocate, requireFunction, requireOptions, requireOwn } from '../errors.js';
import { requireEntity } from '../schema/entity.js';
import { Step } from '../schema/order.js';
import { wordsFor } from '../storage/bits.js';
import type { Context, Store } from '../storage/store.js';
import { type Callback, call, NO_CONTEXT, type Run } from './callback.js';
import { Channel, type Listener } from './channel.js';
import type { WorldState } from './state.js';

/**
 * What a trigger or an event type has under the key '~observe'. `isOwn` spares the library's `run` the checks of `debug`,
 * and `owner` is closed when the observer ends.
 */
export type Observe = (
  state: WorldState,
  run: Run,
  options?: ObserveOptions,
  isOwn?: boolean,
  owner?: Owner,
) => Observer;

interface Owner {
  close(): void;
}

/** `listen` says which of a world's channels an observer is to be on. */
export function observeBy(listen: (state: WorldState, run: Run, observers: Observers) => Listener[]): Observe {
  return (state, run, options = {}, isOwn = false, owner = undefined) => {
    requireFunction('An observer', run);
    requireOptions(options, ['entity', 'restores']);
    const { entity, restores } = options;
    const { entities, operation } = state;
    if (entity !== undefined) requireEntity(entity);
    // In a restore it may be from a spawn that is dropped, or have died since the hook first ran.
    if (entity !== undefined && !entities.isReserved(entity) && !operation.restoring)
      entities.liveSlot(entity, 'observe');
    const observers = observersOf(state);
    const listeners = listen(state, isOwn ? run : state.listeners.wrap(run), observers);
    return observers.attach(listeners, { entity, restores: !!restores }, owner);
  };
}

export function observersOf(state: WorldState): Observers {
  requireOwn(state);
  state.listeners.observers ??= new Observers(state);
  return state.listeners.observers;
}

/** The call that attached an observer: of a hook, or of an observer with `restores`. A restore makes such calls again. */
export interface Origin {
  readonly callback: Callback;
  /** The row that it was called for. `store` is null if that was a whole entity. */
  readonly store: Store | null;
  readonly entity: Entity;
  /** How many observers it had attached before. */
  place: number;
}

/** An observer: a listener in each channel that it watches. */
export class Subscription {
  /** What the user holds. `detach` can be handed on as a clean-up. */
  observer: Observer = this.newHandle();
  /** Its place in the order attached. */
  rank = 0;

  constructor(
    private readonly observers: Observers,
    public listeners: Listener[],
    readonly scope: Entity | undefined,
    readonly origin: Origin | null,
    readonly owner?: Owner,
  ) {}

  /** It works for as long as it is `observer`. */
  newHandle(): Observer {
    const handle = { detach: (): void => void (this.observer === handle && this.observers.stop(this, false)) };
    return handle;
  }

  get isDetached(): boolean {
    return this.listeners.length === 0;
  }

  start(): void {
    for (const listener of this.listeners) {
      listener.rank = this.rank;
      if (!listener.active) listener.channel.add(listener, this.scope);
    }
  }

  /** Stops it until `Observers.resume`. */
  suspend(): void {
    for (const listener of this.listeners) if (listener.active) listener.channel.remove(listener, this.scope);
    this.observers.forget(this);
  }

  /** Stops it for good. */
  end(): void {
    if (this.isDetached) return;
    this.suspend();
    this.listeners = [];
    this.owner?.close();
  }
}

/** A feature that hears of each new observer. */
export interface ObserverTracker {
  attached(subscription: Subscription): void;
}

/** What can bring observers back, as a timeline can. */
export interface ObserverKeeper {
  /** One has started or stopped. */
  changed(): void;
  /** The observer that a new one is to be: itself, or an earlier one that it stands for. */
  adopt(fresh: Subscription): Subscription;
  /** It has been suspended, by `detach` or because its entity has gone. False ends it. */
  keeps(subscription: Subscription, isOrphan: boolean): boolean;
}

/** Starts observers at the right moment, and ends those that go with an entity. */
export class Observers {
  readonly trackers = new Set<ObserverTracker>();
  keeper: ObserverKeeper | null = null;
  /** The observers of every despawn. One that is scoped needs no flag, since its slot is marked. */
  readonly despawning: Channel;
  /** Set by the first `onEnter` or `onExit` observer. */
  transitions: { fire(step: Step): void } | null = null;
  /** Attached during the present operation, which they must not hear. */
  private readonly waiting = new Set<Subscription>();
  /** Those that are neither suspended nor detached. */
  readonly running = new Set<Subscription>();
  private readonly byEntity = new Map<Entity, Set<Subscription>>();
  private readonly scopedSlots: Int32Array;
  private attached = 0;
  private bookkeeper: Listener | null = null;
  private bookkeeperContext = NO_CONTEXT;
  /** That of the last observer that the present operation has attached. */
  private last: Origin | null = null;

  constructor(private readonly state: WorldState) {
    this.despawning = new Channel(state.listeners, 1 << Step.AnyDespawnObservers, false);
    this.scopedSlots = allocate(Int32Array, wordsFor(state.capacity));
  }

  /** The observers in one cell of the table. */
  channelOf(store: Store, step: Step): Channel {
    const { channels } = this.state.listeners;
    const cell = store.id * Step.Count + step;
    channels[cell] ??= new Channel(store, 1 << step);
    return channels[cell];
  }

  /** Runs a step that is about the entity, and not about one of its components. */
  fireForEntity(step: Step): void {
    if (step === Step.AnyDespawnObservers) this.despawning.notify(this.state, this.state.operation.context);
    else this.transitions?.fire(step);
  }

  /** Calls an observer that has `restores`. */
  callBookkeeper(listener: Listener, context: EntityContext): void {
    this.bookkeeper = listener;
    this.bookkeeperContext = context;
    call(this.state, listener, context);
    this.bookkeeper = null;
  }

  /** The call that is running, if it is one that a restore can make. */
  origin(): Origin | null {
    const { state, last } = this;
    const { hook } = state.operation;
    const callback = hook < 0 ? this.bookkeeper : state.listeners.hooks[hook];
    if (callback === null) return null;
    const context = hook < 0 ? this.bookkeeperContext : state.stores[Math.floor(hook / Step.Count)].context;
    const { entity, component } = context as Context;
    const place = last?.callback === callback && last.entity === entity ? last.place + 1 : 0;
    return { callback, store: component === undefined ? null : state.findComponent(component), entity, place };
  }

  attach(listeners: Listener[], { entity, restores = false }: ObserveOptions, owner?: Owner): Observer {
    const origin = owner === undefined ? this.origin() : null;
    const fresh = new Subscription(this, listeners, entity, origin, owner);
    for (const listener of listeners) listener.restores = restores;
    const subscription = this.keeper?.adopt(fresh) ?? fresh;
    this.resume(subscription, subscription.rank > 0);
    if (origin !== null) {
      this.last = origin;
      this.state.operation.afterwards = this.admit;
    }
    for (const tracker of this.trackers) tracker.attached(subscription);
    return subscription.observer;
  }

  /** Starts an observer whose entity, if it has one, is alive or reserved: after the others, or in the place that it had. */
  resume(subscription: Subscription, inPlace: boolean = false): void {
    const { scope, isDetached } = subscription;
    const { entities, listeners, operation } = this.state;
    if (isDetached || (scope !== undefined && !entities.isAlive(scope) && !entities.isReserved(scope))) return;
    if (!inPlace) subscription.rank = ++this.attached;
    this.running.add(subscription);
    this.keeper?.changed();
    this.state.masks.revision++;
    if (scope !== undefined) {
      const slot = entities.slot(scope);
      this.byEntity.set(scope, (this.byEntity.get(scope) ?? new Set<Subscription>()).add(subscription));
      this.scopedSlots[slot >> 5] |= 1 << slot;
      listeners.scopedSlots = this.scopedSlots;
    }
    if (operation.inCallback) {
      this.waiting.add(subscription);
      operation.afterwards = this.admit;
    } else {
      subscription.start();
    }
  }

  private readonly admit = (): void => {
    for (const subscription of this.waiting) subscription.start();
    this.waiting.clear();
    this.last = null;
  };

  forget(subscription: Subscription): void {
    const { scope } = subscription;
    if (!this.running.delete(subscription)) return;
    this.keeper?.changed();
    this.waiting.delete(subscription);
    if (scope === undefined) return;
    const others = this.byEntity.get(scope);
    if (!others?.delete(subscription) || others.size > 0) return;
    const slot = this.state.entities.slot(scope);
    this.byEntity.delete(scope);
    // In a restore the slot may have another entity by now.
    if (!this.byEntity.has(this.state.entities.at(slot))) this.scopedSlots[slot >> 5] &= ~(1 << slot);
  }

  stop(subscription: Subscription, isOrphan: boolean): void {
    subscription.suspend();
    if (!this.keeper?.keeps(subscription, isOrphan)) subscription.end();
  }

  /** Ends the observers of an entity that has gone. */
  orphan(entity: Entity): void {
    const subscriptions = this.byEntity.get(entity);
    if (subscriptions !== undefined) for (const subscription of subscriptions) this.stop(subscription, true);
  }
}
