import type { Entity } from '../../core/api/entity.js';
import type { EntityContext } from '../../core/api/hooks.js';
import { Listener } from '../../core/lifecycle/channel.js';
import { despawn, release } from '../../core/lifecycle/despawn.js';
import { type Observers, observersOf } from '../../core/lifecycle/observers.js';
import type { WorldState } from '../../core/lifecycle/state.js';
import { Op } from '../../core/queue/buffer.js';
import { entityFromNumber, entityToNumber, NO_ENTITY } from '../../core/schema/entity.js';
import { Steps } from '../../core/schema/order.js';
import type { Value } from '../../core/schema/value.js';
import { Chain } from '../../core/storage/hash-chains.js';
import type { Auditable, Check, RowsView } from '../../core/storage/keyed.js';
import { RowWatcher } from '../../core/storage/row-watcher.js';
import { Flag, type Store } from '../../core/storage/store.js';
import { PairLookup } from './lookup.js';
import { PairLinks } from './pair-links.js';
import { type PairType, pairTypeOf } from './pair-type.js';

/**
 * The pairs of one type in one world. `lookup` has the slot of each entity that holds the pair's component and both
 * links, by its two ends. It watches all three stores, and so follows every path that writes them.
 */
export class Pairs extends RowWatcher implements Auditable {
  readonly store: Store;
  readonly sources: PairLinks;
  readonly targets: PairLinks;
  private readonly lookup: PairLookup;
  private readonly observers: Observers;
  private readonly disconnectAction: number;
  /** The last pair whose despawn began. Any other that loses a component has yet to be despawned. */
  private dying: Entity = NO_ENTITY;

  constructor(
    private readonly state: WorldState,
    readonly type: PairType,
  ) {
    super();
    const { definition } = type;
    this.observers = observersOf(state);
    this.store = state.storeOf(definition);
    this.sources = new PairLinks(state, type.source, this);
    this.targets = new PairLinks(state, type.target, this);
    this.lookup = new PairLookup(state, this.sources.targets, this.targets.targets);
    const apply = (source: Entity, { numbers, at }: Value): void => {
      const slot = this.find(source, entityFromNumber(numbers[at] | 0));
      if (slot === Chain.End) return;
      const pair = state.entities.at(slot);
      if (!this.despawnFast(pair, slot)) despawn(state, pair, slot);
    };
    const call = { name: 'disconnect', definition, targetAt: 0 };
    this.disconnectAction = state.buffer.actions.push({ name: definition.name, upkeep: null, call, apply }) - 1;
    for (const store of [this.store, this.sources.links, this.targets.links]) this.follow(store);
  }

  /** The slot of the pair entity, or -1. */
  find(source: Entity, target: Entity): number {
    return this.lookup.find(source, target);
  }

  /** Gives a new pair, which has its component, both links. */
  link(slot: number, source: Entity, target: Entity): void {
    this.lookup.add(slot, source, target);
    this.sources.link(slot, source);
    this.targets.link(slot, target);
    this.dying = NO_ENTITY;
  }

  /** The fast path, for a whole pair whose despawn no user would hear. Does nothing, and says so, for any other. */
  despawnFast(pair: Entity, slot: number): boolean {
    const { state, store, sources, targets } = this;
    const { listeners } = state;
    if ((store.flags | listeners.flags) & Steps.Death || !sources.isUnheard() || !targets.isUnheard()) return false;
    if (!this.lookup.has(slot) || listeners.isScoped(slot) || state.cascade.overdue.length > 0) return false;
    // The links' hooks are what shows the pair entity in a trace.
    if (state.tracer !== null) return false;
    // The two links have hooks. Any other component with a callback takes the general way.
    if (state.masks.list(slot, state.operation.touched, true) !== 2) return false;
    sources.abandon(slot);
    targets.abandon(slot);
    this.lookup.delete(slot);
    if (this.isUnwatched()) {
      unmark(store, slot);
      unmark(sources.links, slot);
      unmark(targets.links, slot);
    }
    release(state, pair, slot);
    return true;
  }

  /** Whether a pair's rows hold no object, and only the lookup follows them. */
  private isUnwatched(): boolean {
    const { store, sources, targets } = this;
    const watchers = store.watchers.length + sources.links.watchers.length + targets.links.watchers.length;
    return watchers === 3 && (store.flags & Flag.Objects) === 0;
  }

  queueDisconnect(source: Entity, target: Entity): void {
    const { buffer } = this.state;
    buffer.open().pushNumber(entityToNumber(target));
    buffer.close(Op.Action, this.disconnectAction, source);
  }

  noteDeath(pair: Entity): void {
    this.dying = pair;
  }

  /** Any command may be the one to despawn a pair that has lost a link, so the despawn itself must put that back. */
  losingLink(slot: number): void {
    const { state, observers } = this;
    const entity = state.entities.at(slot);
    if (entity === this.dying || state.operation.loading) return;
    const role = `upkeep of ${this.type.definition.name}`;
    observers.attach([new Listener(this.mend, role, observers.despawning, null)], { entity });
  }

  /** Lets the hooks of a dying pair read both links, whose columns still have them. Nothing else hears of it. */
  private readonly mend = (_: unknown, { entity, slot }: EntityContext): void => {
    this.sources.links.attach(slot);
    this.targets.links.attach(slot);
    this.written(slot);
    this.dying = entity;
  };

  written(slot: number): void {
    if (!this.isWhole(slot)) return;
    const { lookup } = this;
    const source = this.sources.targets[slot];
    const target = this.targets.targets[slot];
    this.dying = NO_ENTITY;
    if (lookup.has(slot)) {
      if (lookup.find(source, target) === slot) return;
      lookup.delete(slot);
    }
    lookup.add(slot, source, target);
  }

  leaving(slot: number): void {
    if (!this.lookup.has(slot)) return;
    this.lookup.delete(slot);
    const pair = this.state.entities.at(slot);
    if (pair !== this.dying && !this.state.operation.restoring) this.sources.dissolve(pair);
  }

  validate(check: Check, rows: RowsView): void {
    const { store, sources, targets } = this;
    const { name } = store.definition;
    const others = this.state.stores.filter(
      (one) => one !== store && pairTypeOf(one.definition)?.definition === one.definition,
    );
    const ends = new Set<string>();
    for (let slot = 0; slot < rows.end; slot++) {
      const isPair = rows.has(store, slot);
      const isWhole = isPair === rows.has(sources.links, slot) && isPair === rows.has(targets.links, slot);
      check(isWhole, 'a pair has its component and both links', slot, name);
      if (!isPair) continue;
      check(!others.some((other) => rows.has(other, slot)), 'a pair has one type', slot, name);
      const key = `${rows.read(sources.targets, slot)} ${rows.read(targets.targets, slot)}`;
      check(ends.size < ends.add(key).size, 'two ends have one pair', slot, name);
    }
    sources.validate(check, rows);
    targets.validate(check, rows);
  }

  audit(check: Check): void {
    const { store, sources, targets } = this;
    const { capacity, topWord } = this.state.entities;
    for (let slot = 0; slot < Math.min(capacity, topWord << 5); slot++) {
      const isFound = this.lookup.has(slot) && this.find(sources.targets[slot], targets.targets[slot]) === slot;
      check(
        store.has(slot) ? isFound : !this.lookup.has(slot),
        'the lookup has the pairs',
        slot,
        store.definition.name,
      );
    }
    sources.audit(check);
    targets.audit(check);
  }

  private isWhole(slot: number): boolean {
    return this.store.has(slot) && this.sources.links.has(slot) && this.targets.links.has(slot);
  }
}

/** As `detach`, for a member whose row needs no dropping. */
function unmark(store: Store, slot: number): void {
  store.mask[slot] ^= store.bit;
  store.delete(slot);
}
