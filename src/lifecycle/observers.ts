import type { Entity } from '../schema/entity.js';
import { Phase } from '../schema/hooks.js';
import { Flag, type Store } from '../storage/store.js';
import type { Run } from './callback.js';
import { Channel, type Listener } from './channel.js';
import { Table, type WorldState } from './state.js';

export interface Observer {
  /** Takes effect at once, and is harmless twice. */
  detach(): void;
}

/** What a trigger or an event type has under the key '~observe'. */
export type Observe = (state: WorldState, run: Run, scope: Entity | undefined) => Observer;

/** `listen` says which of a world's channels an observer is to be on. */
export function observeBy(listen: (state: WorldState, run: Run, observers: Observers) => Listener[]): Observe {
  return (state, run, scope) => {
    state.observers ??= new Observers(state);
    return state.observers.attach(listen(state, run, state.observers), scope);
  };
}

/** An observer: a listener in each channel that it watches. */
class Subscription implements Observer {
  readonly #observers: Observers;
  readonly #scope: Entity | undefined;
  #listeners: Listener[];

  constructor(observers: Observers, listeners: Listener[], scope: Entity | undefined) {
    this.#observers = observers;
    this.#listeners = listeners;
    this.#scope = scope;
  }

  start(): void {
    for (const listener of this.#listeners) listener.channel.add(listener, this.#scope);
  }

  /** A bound function, so that it can be handed on as a clean-up. */
  readonly detach = (): void => {
    for (const listener of this.#listeners) if (listener.active) listener.channel.remove(listener, this.#scope);
    this.#listeners = [];
    if (this.#scope !== undefined) this.#observers.unscope(this, this.#scope);
  };
}

/** Starts observers at the right moment, and ends those that go with an entity. */
export class Observers {
  /** Attached during the present operation, which they must not hear. */
  waiting: Subscription[] | null = null;
  private readonly byEntity = new Map<Entity, Set<Subscription>>();

  /** Counts the `onEnter` and `onExit` observers that an entity with no components can set off. */
  readonly bareTransitions: Channel;

  constructor(private readonly state: WorldState) {
    state.despawning = new Channel(state, Flag.Observer << Phase.Despawn);
    state.entering = new Channel();
    state.exiting = new Channel();
    this.bareTransitions = new Channel(state, Flag.Transition);
  }

  /** The observers in one cell of the table. */
  channelOf(store: Store, cell: number): Channel {
    const { channels } = this.state;
    const index = store.id * Table.Width + cell;
    channels[index] ??= new Channel(store, Flag.Observer << cell);
    return channels[index];
  }

  attach(listeners: Listener[], scope: Entity | undefined): Observer {
    const subscription = new Subscription(this, listeners, scope);
    if (scope !== undefined) {
      this.byEntity.set(scope, (this.byEntity.get(scope) ?? new Set<Subscription>()).add(subscription));
      this.state.flags |= Flag.Scoped;
    }
    this.waiting ??= [];
    this.waiting.push(subscription);
    if (!this.state.inCallback) this.admit();
    return subscription;
  }

  admit(): void {
    for (const subscription of this.waiting ?? []) subscription.start();
    this.waiting = null;
  }

  unscope(subscription: Subscription, scope: Entity): void {
    const others = this.byEntity.get(scope);
    others?.delete(subscription);
    if (others?.size === 0) this.byEntity.delete(scope);
    if (this.byEntity.size === 0) this.state.flags &= ~Flag.Scoped;
  }

  detachAllOf(entity: Entity): void {
    const subscriptions = this.byEntity.get(entity);
    if (subscriptions !== undefined) for (const subscription of subscriptions) subscription.detach();
  }
}
