import type { Entity } from '../api/entity.js';
import { entityFromNumber, entityToNumber, NO_ENTITY } from '../schema/entity.js';
import { Step } from '../schema/order.js';
import type { Rewindable } from '../storage/rewindable.js';
import type { Store } from '../storage/store.js';
import type { Callback } from './callback.js';
import { type ObserverKeeper, type Observers, type Origin, observersOf, Subscription } from './observers.js';
import type { WorldState } from './state.js';

/** The observers of one checkpoint, in the order attached. */
interface Kept {
  list: readonly Subscription[];
  /** In one that was imported: the hooks whose observers it lists. It has no say about any others. */
  readonly hooks?: ReadonlySet<Callback | null>;
}

const NONE: readonly Subscription[] = [];

/**
 * Makes state of the observers that are scoped or have an `Origin`. One that has stopped is only suspended, and goes with
 * the last checkpoint that has it. When a hook attaches one again in a restore, the new one takes the place of the old.
 * Those that `local` hooks attach are in no checkpoint: they run while their row and their entity are there.
 */
export class KeptObservers implements ObserverKeeper, Rewindable<Kept> {
  readonly label = 'observers';
  private readonly observers: Observers;
  /** Those that are running, or null if that has to be found out. */
  private present: readonly Subscription[] | null = null;
  private readonly locals = new Set<Subscription>();
  /** Those that a hook of their own row has detached, and so holds no longer. */
  private readonly released = new WeakSet<Subscription>();
  /** While a restore's callbacks run: its checkpoint and, on demand, the observers of that by the entity of their row. */
  private wanted: Kept | null = null;
  private byRow: Map<Entity, Subscription[]> | null = null;
  /** The slots that `dropLocals` is for. */
  private renewed: Int32Array | null = null;

  constructor(
    private readonly state: WorldState,
    private readonly simulated: readonly Store[],
    private readonly local: readonly Store[],
    private readonly simulation: { readonly running: boolean },
  ) {
    this.observers = observersOf(state);
    this.observers.keeper = this;
    for (const one of this.observers.running) this.adopt(one);
  }

  close(): void {
    this.observers.keeper = null;
  }

  changed(): void {
    this.present = null;
  }

  private isLocal({ callback, store }: Origin): boolean {
    return store !== null && this.local.includes(store) && !('channel' in callback);
  }

  private readonly isState = ({ scope, origin }: Subscription): boolean =>
    origin === null ? scope !== undefined : !this.isLocal(origin);

  adopt(fresh: Subscription): Subscription {
    const { origin, scope } = fresh;
    if (origin !== null && scope !== undefined && this.isLocal(origin)) this.locals.add(fresh);
    if (origin === null || this.wanted === null) return fresh;
    this.byRow ??= byRowOf(this.wanted.list);
    const old = this.byRow.get(origin.entity)?.find((one) => isSameCall(one.origin, origin));
    if (old === undefined || (!old.isDetached && old.listeners[0].channel !== fresh.listeners[0].channel)) return fresh;
    old.suspend();
    // The function of one that is for another entity, such as a spawn that is dropped, may have that in its closure.
    if (old.isDetached || old.scope === scope) old.listeners = fresh.listeners;
    old.observer = old.newHandle();
    return old;
  }

  /** A `detach` by the game can be undone. One from outside it, such as by a panel that closes, is final. */
  keeps(one: Subscription, isOrphan: boolean): boolean {
    const { origin, scope } = one;
    if (!this.isState(one)) {
      const mayReturn = isOrphan && (origin?.store?.isHeld || origin?.entity !== scope);
      if (!mayReturn) this.locals.delete(one);
      return mayReturn;
    }
    const by = isOrphan ? null : this.observers.origin();
    if (by !== null && by.store === origin?.store && by.entity === origin.entity) this.released.add(one);
    return isOrphan || this.state.operation.inCallback || this.simulation.running;
  }

  capture(old: Kept = { list: NONE }): Kept {
    if (this.present === null && !this.local[0]?.isHeld) this.dropLocals(null);
    this.present ??= [...this.observers.running].filter(this.isState).sort((one, other) => one.rank - other.rank);
    old.list = this.present;
    return old.hooks === undefined ? old : { list: old.list };
  }

  release(kept: Kept): void {
    kept.list = NONE;
  }

  /** Visits the rows whose hooks must run again, since the checkpoint has an observer that they no longer hold, or never did. */
  eachReleased(kept: Kept | undefined, visit: (store: Store, entity: Entity) => void): void {
    const list = kept?.list ?? NONE;
    for (let i = 0; list !== this.present && i < list.length; i++) {
      const { origin } = list[i];
      if (origin?.store && (kept?.hooks || this.released.has(list[i]))) visit(origin.store, origin.entity);
    }
  }

  restore(kept: Kept = { list: NONE }): void {
    const { observers } = this;
    const { list, hooks } = kept;
    this.wanted = this.state.operation.restoring ? kept : null;
    this.byRow = null;
    this.locals.forEach(this.followScope);
    if (list === this.present) return;
    const listed = new Set(list);
    for (const one of observers.running) {
      const isUnwanted = hooks === undefined ? this.isState(one) : hooks.has(one.origin?.callback ?? null);
      if (isUnwanted ? !listed.has(one) : this.isOrphan(one)) one.suspend();
    }
    let rank = 0;
    for (const one of list) {
      // Only an imported list can be out of order.
      if (one.rank <= rank) one.suspend();
      if (!observers.running.has(one)) observers.resume(one, one.rank > rank);
      this.released.delete(one);
      rank = Math.max(rank, one.rank);
    }
    if (hooks === undefined) this.present = list;
  }

  private isOrphan({ scope }: Subscription): boolean {
    return scope !== undefined && !this.state.entities.isAlive(scope);
  }

  private readonly followScope = (one: Subscription): void => {
    if (this.isOrphan(one)) one.suspend();
    else if (!this.observers.running.has(one) && !one.origin?.store?.isHeld) this.observers.resume(one, true);
  };

  /** Ends the observers of the local rows that have gone, or are on an entity in `renewed`, which is no longer the same. */
  dropLocals(renewed: Int32Array | null): void {
    this.renewed = renewed;
    this.locals.forEach(this.dropLocal);
  }

  private readonly dropLocal = (one: Subscription): void => {
    const { store, entity } = one.origin as Origin;
    const { entities } = this.state;
    const slot = entities.slot(entity);
    const isGone = !entities.isAlive(entity) || !store?.has(slot);
    const { renewed } = this;
    if (renewed === null ? isGone && this.isOrphan(one) : isGone || renewed[slot >> 5] & (1 << slot))
      this.observers.stop(one, false);
    else if (renewed !== null) this.followScope(one);
  };

  /** The cells of the simulated components, in their order, which is the same on every machine. */
  private hookTable(): (Callback | null)[] {
    return this.simulated.flatMap(({ id }) => this.state.listeners.hooks.slice(id * Step.Count, (id + 1) * Step.Count));
  }

  /** Which hooks this world has, and for each observer that one of them attached: the hook, its row, its place and its scope. */
  encode({ list }: Kept): unknown {
    const table = this.hookTable();
    const cells = new Map(table.map((hook, cell) => [hook, cell]));
    const rows = list.flatMap(({ origin, scope = NO_ENTITY }) => {
      const cell = origin === null ? undefined : cells.get(origin.callback);
      return cell === undefined || origin === null
        ? []
        : [cell, entityToNumber(origin.entity), origin.place, entityToNumber(scope)];
    });
    return [Uint8Array.from(table, (hook) => Number(hook !== null)), Int32Array.from(rows)];
  }

  /** Functions do not travel, so an observer that is not running here has no listeners until its hook has run again. */
  decode(data: unknown, refuse: (why: string) => never): Kept {
    const [present, rows] = Array.isArray(data) ? data : [];
    if (!(present instanceof Uint8Array && rows instanceof Int32Array)) refuse('its observers are damaged');
    const table = this.hookTable().map((hook, cell) => (present[cell] === 1 ? hook : null));
    const running = byRowOf([...this.observers.running]);
    const list = new Set<Subscription>();
    for (let at = 0; at + 4 <= rows.length; at += 4) {
      const callback = table[rows[at]];
      if (!callback) continue;
      const store = this.simulated[Math.floor(rows[at] / Step.Count)];
      const origin = { callback, store, entity: entityFromNumber(rows[at + 1]), place: rows[at + 2] };
      const scope = entityFromNumber(rows[at + 3]) || undefined;
      const ours = running.get(origin.entity)?.find((one) => isSameCall(one.origin, origin) && one.scope === scope);
      list.add(ours ?? new Subscription(this.observers, [], scope, origin));
    }
    return { list: [...list], hooks: new Set(table.filter((hook) => hook !== null)) };
  }
}

function isSameCall(one: Origin | null, other: Origin): boolean {
  return one?.callback === other.callback && one.store === other.store && one.place === other.place;
}

/** The latest first, since that is the one that its hook holds. */
function byRowOf(list: readonly Subscription[]): Map<Entity, Subscription[]> {
  const byRow = new Map<Entity, Subscription[]>();
  for (let i = list.length - 1; i >= 0; i--) {
    const entity = list[i].origin?.entity;
    if (entity !== undefined && byRow.get(entity)?.push(list[i]) === undefined) byRow.set(entity, [list[i]]);
  }
  return byRow;
}
