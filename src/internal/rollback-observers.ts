import type { Entity } from '../core/api/entity.js';
import { type Observers, type ObserverTracker, observersOf, type Subscription } from '../core/lifecycle/observers.js';
import type { WorldState } from '../core/lifecycle/state.js';
import { COUNTER_MASK } from '../core/storage/bitset.js';
import { stateOf } from '../core/world/world.js';
import type { Core } from './core.js';
import type { LocalHooks } from './rollback-hooks.js';

/** A scoped observer, as checkpoints know it. */
interface Tracked {
  subscription: Subscription;
  readonly scope: Entity;
  /** Whether a callback attached it. If that was a hook, it does so again in a restore. */
  readonly isFromCallback: boolean;
  isActive: boolean;
  /** The last restore that wanted it, and the last in which a hook attached it anew. */
  wantedIn: number;
  renewedIn: number;
}

/** The scoped observers of one checkpoint, in the order attached. Equal versions mean equal lists. */
export class ObserverList {
  readonly tracked: Tracked[] = [];
  version = -1;

  clear(): void {
    this.tracked.length = 0;
    this.version = -1;
  }
}

/**
 * Makes scoped observers part of a checkpoint. One that has ended is only suspended, and nothing but the checkpoints
 * refers to it then, so it is collected with the last of them. Those that `local` hooks attach are left to those hooks.
 */
export class ScopedObservers implements ObserverTracker {
  readonly #state: WorldState;
  readonly #observers: Observers;
  /** Those that are active, and some that no longer are. */
  #present: Tracked[] = [];
  readonly #bySubscription = new WeakMap<Subscription, Tracked>();
  /** Observers of `local` hooks whose entity has gone in the present replay. */
  readonly #parked: Subscription[] = [];
  readonly #disordered = new Set<Entity>();
  #version = 0;
  #versions = 0;
  #restores = 0;
  #isOpen = true;

  constructor(
    core: Core,
    private readonly hooks: LocalHooks,
    private readonly isSimulating: () => boolean,
  ) {
    this.#state = stateOf(core.world);
    this.#observers = observersOf(this.#state);
    this.#observers.trackers.add(this);
    for (const ofEntity of this.#observers.byEntity.values()) for (const one of ofEntity) this.#track(one, true);
  }

  attached(subscription: Subscription): void {
    if (subscription.scope === undefined) return;
    const { inCallback, restoring } = this.#state.operation;
    const first = restoring ? this.#firstAttached(subscription) : null;
    if (first !== null) this.#renew(first, subscription);
    else if (!this.hooks.isRunning) this.#track(subscription, inCallback);
  }

  orphaned(subscription: Subscription): boolean {
    const tracked = this.#bySubscription.get(subscription);
    if (tracked !== undefined) this.#end(tracked);
    else if (this.hooks.isHeld) this.#parked.push(subscription);
    return tracked !== undefined || this.hooks.isHeld;
  }

  #track(subscription: Subscription, isFromCallback: boolean): void {
    const scope = subscription.scope as Entity;
    const tracked = { subscription, scope, isFromCallback, isActive: true, wantedIn: -1, renewedIn: -1 };
    this.#present.push(tracked);
    this.#bind(tracked, subscription);
    this.#noteChange();
  }

  /** A `detach` by the game can be undone. One from outside it, such as by a panel that closes, is final. */
  #bind(tracked: Tracked, subscription: Subscription): void {
    const { observer } = subscription;
    const { detach } = observer;
    tracked.subscription = subscription;
    this.#bySubscription.set(subscription, tracked);
    observer.detach = (): void => {
      const isCurrent = this.#isOpen && tracked.subscription === subscription;
      if (isCurrent) this.#end(tracked);
      if (!isCurrent || !(this.#state.operation.inCallback || this.isSimulating())) detach();
    };
  }

  #end(tracked: Tracked): void {
    tracked.subscription.suspend();
    tracked.isActive = false;
    this.#noteChange();
  }

  #noteChange(): void {
    this.#versions = (this.#versions + 1) & COUNTER_MASK;
    this.#version = this.#versions;
  }

  /** For an observer that a hook attaches in a restore: the one that it attached the first time, if that is back too. */
  #firstAttached(fresh: Subscription): Tracked | null {
    for (const old of this.#observers.byEntity.get(fresh.scope as Entity) ?? []) {
      const tracked = this.#bySubscription.get(old);
      if (tracked?.isFromCallback && tracked.renewedIn !== this.#restores && isSameObserver(old, fresh)) return tracked;
    }
    return null;
  }

  /** A `local` hook's observer is tracked only if the hook ran before the timeline knew of it. That ends here. */
  #renew(tracked: Tracked, fresh: Subscription): void {
    const old = tracked.subscription;
    for (const listener of fresh.listeners) listener.rank = old.listeners[0].rank;
    old.suspend();
    old.listeners = [];
    if (this.hooks.isRunning) return;
    tracked.renewedIn = this.#restores;
    this.#bind(tracked, fresh);
    this.#disordered.add(tracked.scope);
  }

  save(list: ObserverList): void {
    if (list.version === this.#version) return;
    const present = this.#present;
    let count = 0;
    for (let i = 0; i < present.length; i++) {
      if (!present[i].isActive) continue;
      list.tracked[count] = present[i];
      present[count++] = present[i];
    }
    present.length = count;
    list.tracked.length = count;
    list.version = this.#version;
  }

  /** For an imported checkpoint, which brings no observers: those of the entities that it has too. */
  saveSurvivors(list: ObserverList, handles: { at(slot: number): Entity }): void {
    const { entities } = this.#state;
    for (const one of this.#present) {
      if (one.isActive && handles.at(entities.slot(one.scope)) === one.scope) list.tracked.push(one);
    }
  }

  /** Ends those that the checkpoint lacks. It comes before the entities are written. */
  leave(list: ObserverList): void {
    this.#restores = (this.#restores + 1) & COUNTER_MASK;
    if (list.version === this.#version) return;
    for (const tracked of list.tracked) tracked.wantedIn = this.#restores;
    for (const tracked of this.#present)
      if (tracked.isActive && tracked.wantedIn !== this.#restores) this.#end(tracked);
  }

  /** Starts the checkpoint's others, once their entities are back. */
  arrive(list: ObserverList): void {
    if (list.version === this.#version) return;
    for (const tracked of list.tracked) {
      if (!tracked.isActive) this.#disordered.add(tracked.scope);
      tracked.isActive = true;
    }
    this.#present = list.tracked.slice();
    if (list.version < 0) this.#noteChange();
    else this.#version = list.version;
    this.reorder();
  }

  /** Restarts the observers of each entity that has had one put back, so that they run in the order attached. */
  reorder(): void {
    if (this.#disordered.size === 0) return;
    for (const { subscription, scope, isActive } of this.#present) {
      if (!isActive || !this.#disordered.has(scope)) continue;
      subscription.suspend();
      this.#observers.resume(subscription);
    }
    this.#disordered.clear();
  }

  /** After a replay: the observers of `local` hooks go on, unless their entity's bit is set in `renewed`. */
  settle(renewed: Int32Array): void {
    const { entities } = this.#state;
    for (let i = 0; i < this.#parked.length; i++) {
      const subscription = this.#parked[i];
      const scope = subscription.scope as Entity;
      const slot = entities.slot(scope);
      if (entities.isAlive(scope) && (renewed[slot >> 5] & (1 << slot)) === 0) this.#observers.resume(subscription);
      else subscription.observer.detach();
    }
    if (this.#parked.length > 0) this.#parked.length = 0;
  }

  /** Ends the observers that `local` hooks attached to the entities in these words, which are no longer the same. */
  endLocal(slots: Int32Array, end: number): void {
    const { entities, listeners } = this.#state;
    const { scopedSlots } = listeners;
    for (let word = 0; scopedSlots !== null && word < end; word++) {
      for (let left = slots[word] & scopedSlots[word]; left !== 0; left &= left - 1) {
        const entity = entities.at((word << 5) | (31 - Math.clz32(left & -left)));
        for (const one of this.#observers.byEntity.get(entity) ?? []) {
          if (!this.#bySubscription.has(one)) one.observer.detach();
        }
      }
    }
  }

  close(): void {
    this.#isOpen = false;
    this.#present = [];
    this.#observers.trackers.delete(this);
  }
}

/** Whether two observers listen to the same thing with the same code. */
function isSameObserver({ listeners: [one] }: Subscription, { listeners: [other] }: Subscription): boolean {
  return one.channel === other.channel && String(one.run) === String(other.run);
}
