import type { Entity } from '../api/entity.js';
import type { ObserveOptions, Observer } from '../api/observers.js';
import { allocate, requireFunction, requireOptions, requireOwn } from '../errors.js';
import { requireEntity } from '../schema/entity.js';
import { Step } from '../schema/order.js';
import { wordsFor } from '../storage/bits.js';
import { COUNTER_MASK } from '../storage/bitset.js';
import type { Store } from '../storage/store.js';
import type { Run } from './callback.js';
import { Channel, type Listener } from './channel.js';
import type { WorldState } from './state.js';

/** What a trigger or an event type has under the key '~observe'. `isOwn` spares the library's `run` the checks of `debug`. */
export type Observe = (state: WorldState, run: Run, options?: ObserveOptions, isOwn?: boolean) => Observer;

/** `listen` says which of a world's channels an observer is to be on. */
export function observeBy(listen: (state: WorldState, run: Run, observers: Observers) => Listener[]): Observe {
  return (state, run, options = {}, isOwn = false) => {
    requireFunction('An observer', run);
    requireOptions(options, ['entity', 'restores']);
    const { entity, restores } = options;
    if (entity !== undefined) requireEntity(entity);
    if (entity !== undefined && !state.entities.isReserved(entity)) state.entities.liveSlot(entity, 'observe');
    const observers = observersOf(state);
    const listeners = listen(state, isOwn ? run : state.listeners.wrap(run), observers);
    return observers.attach(listeners, { entity, restores: !!restores });
  };
}

export function observersOf(state: WorldState): Observers {
  requireOwn(state);
  state.listeners.observers ??= new Observers(state);
  return state.listeners.observers;
}

/** An observer: a listener in each channel that it watches. */
export class Subscription {
  /** What the user holds. `detach` can be handed on as a clean-up. */
  readonly observer: Observer = {
    detach: (): void => {
      this.suspend();
      this.listeners = [];
    },
  };

  constructor(
    private readonly observers: Observers,
    public listeners: Listener[],
    readonly scope: Entity | undefined,
  ) {}

  get isDetached(): boolean {
    return this.listeners.length === 0;
  }

  start(): void {
    for (const listener of this.listeners) if (!listener.active) listener.channel.add(listener, this.scope);
  }

  /** Stops it until `Observers.resume`. */
  suspend(): void {
    if (this.isDetached) return;
    for (const listener of this.listeners) if (listener.active) listener.channel.remove(listener, this.scope);
    this.observers.forget(this);
  }
}

/** A feature that follows the lives of observers. */
export interface ObserverTracker {
  attached?(subscription: Subscription): void;
  /** Its entity has gone, so it is suspended. Unless this returns true, to resume it later, it is then detached. */
  orphaned?(subscription: Subscription): boolean;
}

/** Starts observers at the right moment, and ends those that go with an entity. */
export class Observers {
  readonly trackers = new Set<ObserverTracker>();
  /** The observers of every despawn. One that is scoped needs no flag, since its slot is marked. */
  readonly despawning: Channel;
  /** Set by the first `onEnter` or `onExit` observer. */
  transitions: { fire(step: Step): void } | null = null;
  /** Attached during the present operation, which they must not hear. */
  private readonly waiting = new Set<Subscription>();
  readonly byEntity = new Map<Entity, Set<Subscription>>();
  private readonly scopedSlots: Int32Array;
  private attached = 0;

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

  attach(listeners: Listener[], { entity, restores = false }: ObserveOptions): Observer {
    const subscription = new Subscription(this, listeners, entity);
    this.attached++;
    for (const listener of listeners) {
      listener.restores = restores;
      listener.rank = this.attached;
    }
    this.resume(subscription);
    for (const tracker of this.trackers) tracker.attached?.(subscription);
    return subscription.observer;
  }

  /** Starts an observer, after the others of its channels. Its entity, if it has one, must be alive or reserved. */
  resume(subscription: Subscription): void {
    const { scope, isDetached } = subscription;
    const { entities, listeners, operation } = this.state;
    if (isDetached) return;
    listeners.revision = (listeners.revision + 1) & COUNTER_MASK;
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
  };

  forget(subscription: Subscription): void {
    const { scope } = subscription;
    this.waiting.delete(subscription);
    if (scope === undefined) return;
    const others = this.byEntity.get(scope);
    if (!others?.delete(subscription) || others.size > 0) return;
    const slot = this.state.entities.slot(scope);
    this.byEntity.delete(scope);
    this.scopedSlots[slot >> 5] &= ~(1 << slot);
  }

  /** Ends the observers of an entity that has gone. */
  orphan(entity: Entity): void {
    const subscriptions = this.byEntity.get(entity);
    if (subscriptions === undefined) return;
    for (const subscription of subscriptions) {
      let isKept = false;
      subscription.suspend();
      for (const tracker of this.trackers) if (tracker.orphaned?.(subscription)) isKept = true;
      if (!isKept) subscription.observer.detach();
    }
  }
}
