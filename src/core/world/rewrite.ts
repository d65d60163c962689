import type { Entity } from '../api/entity.js';
import { discard, finish, settle } from '../commands/flush.js';
import { allocate } from '../errors.js';
import { despawn, fireDespawn, release } from '../lifecycle/despawn.js';
import { fire, fireOne, flagsOfTouched } from '../lifecycle/dispatch.js';
import { fireSpawn } from '../lifecycle/spawn.js';
import type { WorldState } from '../lifecycle/state.js';
import { NO_ENTITY } from '../schema/entity.js';
import { Steps } from '../schema/order.js';
import { Extension } from '../storage/keyed.js';
import { MAX_COMPONENTS } from '../storage/storage.js';
import type { Store } from '../storage/store.js';
import { Keeper } from './keeper.js';

/** What a rewrite does to one component of an entity that lives on. */
export const enum Change {
  Added,
  Replaced,
  Removed,
}

/** A change to many entities at once, such as a load. None of its stages may throw. */
export interface Rewrite {
  /** A restore is heard only by hooks and by observers that ask for it, and what they queue is dropped. */
  readonly isRestore: boolean;
  /** Fires the callbacks of what goes, in the old world. */
  leave(rewriter: Rewriter): void;
  /** Writes everything, with no callback. */
  write(rewriter: Rewriter): void;
  /** Fires the callbacks of what has come, in the complete new world. */
  arrive(rewriter: Rewriter): void;
  /**
   * Tells `keeper` what is carried, which then has its present value again once the stage's callbacks have run. It is
   * called just before the first of the user's callbacks in `leave`, and again in `arrive`. With none it is not called.
   */
  keep?(keeper: Keeper, isLeaving: boolean): void;
  /** Lets `keep` name more rows than are carried: one that has changed is put back only if this holds for its slot. */
  carries?(slot: number): boolean;
}

/** The one operation that leaves, writes and arrives. Loading, cloning, restoring and replication all go through it. */
export class Rewriter {
  /** The changes to the next entity of `fireLeaving` or `fireArriving`: a store's id, above a `Change`. */
  private readonly notes: Int32Array = allocate(Int32Array, MAX_COMPONENTS);
  private noteCount = 0;
  private mark = 0;
  readonly keeper: Keeper;

  constructor(private readonly state: WorldState) {
    this.keeper = new Keeper(state);
  }

  /**
   * Runs the stages with `loading` true, applies the commands from `mark` on, and reports faults. The caller has made
   * sure that no callback is running, and has refused whatever can be refused.
   */
  run(rewrite: Rewrite, mark: number = this.state.buffer.length): void {
    const { state, keeper } = this;
    const { operation } = state;
    operation.loading = true;
    operation.restoring = rewrite.isRestore;
    this.mark = state.buffer.length;
    try {
      keeper.open(rewrite, true);
      rewrite.leave(this);
      keeper.close();
      if (rewrite.isRestore) discard(state, mark);
      rewrite.write(this);
      keeper.open(rewrite, false);
      rewrite.arrive(this);
      if (rewrite.isRestore) discard(state, mark);
    } finally {
      keeper.close();
      operation.loading = false;
      operation.restoring = false;
    }
    finish(state, mark, NO_ENTITY);
  }

  /** Applies what this rewrite's callbacks have queued so far, with `loading` false. Faults wait for its end. */
  applyCommands(): void {
    const { state, mark } = this;
    this.keeper.close();
    state.operation.loading = false;
    settle(state, mark, false);
    state.operation.loading = true;
    this.mark = mark;
  }

  /** Whether a callback could run if one of these components came or went, or if an entity did. */
  isHeard(stores: readonly Store[]): boolean {
    const { listeners } = this.state;
    let { flags } = listeners;
    for (let i = 0; i < stores.length; i++) flags |= stores[i].flags;
    return (flags & (Steps.Arrival | Steps.Death)) !== 0 || listeners.scopedSlots !== null;
  }

  /** Whether a callback runs when this component comes, goes or is replaced. */
  hears(store: Store): boolean {
    return (store.flags & (Steps.Arrival | Steps.Death)) !== 0;
  }

  /** Writes, by words below `end`, those of `slots` whose spawn or despawn can be heard whatever their components. */
  findHeard(slots: Int32Array, end: number, into: Int32Array): void {
    const { flags, scopedSlots } = this.state.listeners;
    const heard = flags & (Steps.Arrival | Steps.Death) ? slots : scopedSlots;
    if (heard === null) into.fill(0, 0, end);
    else for (let word = 0; word < end; word++) into[word] = slots[word] & heard[word];
  }

  /** The fast path for the despawns or spawns of the slots in `words[from]` up to `to`, which only this component hears. */
  fireWords(store: Store, isLeaving: boolean, words: Int32Array, from: number, to: number): void {
    const { state } = this;
    const { handles } = state.entities;
    const wanted = isLeaving ? Steps.Death : Steps.Arrival;
    for (let word = from; word < to; word++) {
      for (let left = words[word]; left !== 0; left &= left - 1) {
        const slot = (word << 5) | (31 - Math.clz32(left & -left));
        const steps = store.flags & wanted;
        if (steps & Steps.Transitions) (isLeaving ? this.fireDespawn : this.fireSpawn).call(this, slot);
        else if (steps !== 0) fireOne(state, store, steps, handles[slot] as unknown as Entity, slot);
      }
    }
  }

  /** A whole despawn: its callbacks, and then the entity goes. */
  despawn(slot: number): void {
    despawn(this.state, this.state.entities.at(slot), slot);
  }

  /** Only the callbacks of a despawn. */
  fireDespawn(slot: number): void {
    fireDespawn(this.state, this.state.entities.at(slot), slot);
  }

  /** Only the rest of a despawn. */
  release(slot: number): void {
    release(this.state, this.state.entities.at(slot), slot);
  }

  /** Makes a reserved handle alive, with no components. Its rows then come by `attach`, a write and `written`. */
  redeem(entity: Entity): void {
    const { entities, living } = this.state;
    entities.redeem(entity);
    if (living !== null) living.add(entities.slot(entity));
  }

  /** The callbacks of a spawn, for all that the entity holds. */
  fireSpawn(slot: number): void {
    const { state } = this;
    const { touched } = state.operation;
    const count = state.masks.list(slot, touched, false);
    const flags = flagsOfTouched(state, count);
    if ((flags & Steps.Arrival) === 0) return;
    state.listeners.sortComponents?.(touched, count);
    fireSpawn(state, state.entities.at(slot), slot, count, flags);
  }

  /** Notes one change to an entity that lives on. `fireLeaving` and `fireArriving` each need all of its changes. */
  note(store: Store, change: Change): void {
    this.notes[this.noteCount++] = (store.id << 2) | change;
  }

  /** `onExit`, Replace and Remove, for the noted changes, which are yet to be written. */
  fireLeaving(slot: number): void {
    this.fireNoted(slot, Steps.Departure);
  }

  /** Add, Insert and `onEnter`, for the noted changes, which have been written. */
  fireArriving(slot: number): void {
    this.fireNoted(slot, Steps.Arrival);
  }

  /** Any other steps, such as hooks alone. */
  fireNoted(slot: number, steps: number): void {
    const { state } = this;
    const added = this.listNoted(Change.Added, 0);
    const kept = this.listNoted(Change.Replaced, added);
    const count = this.listNoted(Change.Removed, kept);
    this.noteCount = 0;
    state.operation.begin(state.entities.at(slot), slot, added, kept, count, false);
    fire(state, flagsOfTouched(state, count) & steps);
    state.operation.unlock();
  }

  private listNoted(change: Change, listed: number): number {
    const { touched } = this.state.operation;
    let count = listed;
    for (let i = 0; i < this.noteCount; i++) if ((this.notes[i] & 3) === change) touched[count++] = this.notes[i] >> 2;
    return count;
  }
}

export const rewriters = /* @__PURE__ */ new Extension<Rewriter, WorldState>((state) => new Rewriter(state));
