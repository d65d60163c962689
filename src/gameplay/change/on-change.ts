import type { Component } from '../../core/api/component.js';
import type { Schema } from '../../core/api/fields.js';
import type { HookContext } from '../../core/api/hooks.js';
import type { Trigger } from '../../core/api/observers.js';
import { allocate, throwBadArgument } from '../../core/errors.js';
import type { Run } from '../../core/lifecycle/callback.js';
import { Channel, Listener } from '../../core/lifecycle/channel.js';
import type { WorldState } from '../../core/lifecycle/state.js';
import { triggerOf } from '../../core/lifecycle/triggers.js';
import { Disabled } from '../../core/query/terms.js';
import { definitionOf } from '../../core/schema/value.js';
import { Extension } from '../../core/storage/keyed.js';
import type { Rewindable } from '../../core/storage/rewindable.js';
import type { Store, Watcher } from '../../core/storage/store.js';
import { type Rewrite, rewriters } from '../../core/world/rewrite.js';
import { setups } from './bookmarks.js';
import { Entries } from './entries.js';
import { Marks } from './marks.js';
import { simulations } from './simulation.js';

/** The marks that one observer is to hear: those from this count of a feed's observers on. */
class FeedBookmark {
  constructor(
    readonly feed: object,
    readonly since: number,
  ) {}
}

/** The `onChange` observers of one component, and the rows that they have yet to hear of. */
class ChangeFeed implements Watcher, Rewindable<Entries>, Rewrite {
  readonly label: string;
  readonly isRestore = true;
  readonly channel = new Channel();
  marked: Marks;
  /** What is being announced. Marks made meanwhile go to `marked`, for the next time. */
  private taken: Marks;
  /** The rows that a restore has changed, which only observers with `restores` are to hear of. */
  private readonly restored: Marks;
  /** Those of `restored` that were disabled then. */
  private readonly owed: Marks;
  /** While `marked` has only disabled rows, the position in the journal of `Disabled` at which that was so. Otherwise -1. */
  private parkedAt = -1;
  /** Marks that are out of the way of flushes. */
  private readonly held: Marks;
  /** Counts the observers ever attached. `stamps` has, per slot, that count at its last mark. */
  private attached = 0;
  private readonly stamps: Float64Array;

  constructor(
    private readonly state: WorldState,
    readonly store: Store,
  ) {
    this.label = `changes of ${store.definition.name}`;
    this.restored = new Marks(state.capacity);
    this.owed = new Marks(state.capacity);
    this.held = new Marks(state.capacity);
    this.marked = new Marks(state.capacity);
    this.taken = new Marks(state.capacity);
    this.stamps = allocate(Float64Array, state.capacity);
  }

  /** It hears no mark from before now, though other observers may have yet to. */
  listener(run: Run, role: string): Listener {
    const bookmarks = setups.find(this.state)?.current();
    const since = bookmarks?.take(FeedBookmark, ({ feed }) => feed === this)?.since ?? ++this.attached;
    bookmarks?.own.push(new FeedBookmark(this, since));
    return new Listener(
      run,
      role,
      this.channel,
      (slot) => this.stamps[slot] >= since || this.state.operation.restoring,
    );
  }

  written(slot: number): void {
    this.parkedAt = -1;
    if (this.state.operation.restoring === false) this.stamps[slot] = this.attached;
    (this.state.operation.restoring === true ? this.restored : this.marked).add(slot);
  }

  writtenWord(word: number, from: Int32Array, at: number): void {
    for (let left = from[at] & this.store.words[word]; left !== 0; left &= left - 1) {
      this.written((word << 5) | (31 - Math.clz32(left & -left)));
    }
  }

  hasNews(): boolean {
    return this.channel.size > 0 && this.hasEnabled(this.marked);
  }

  private hasEnabled(marks: Marks): boolean {
    const disabled = this.disabled();
    for (let word = marks.nextWord(0); word >= 0; word = marks.nextWord(word + 1)) {
      const hidden = disabled === null ? 0 : disabled.words[word];
      if ((marks.words[word] & this.store.words[word] & ~hidden) !== 0) return true;
    }
    return false;
  }

  /** The entities whose news must wait. */
  private disabled(): Store | null {
    return this.store.definition.component === Disabled ? null : this.state.findComponent(Disabled);
  }

  /** Keeps the marks that wait from every flush, or hands them back. */
  hold(isHeld: boolean): void {
    this.parkedAt = -1;
    if (isHeld) this.marked.moveTo(this.held);
    else this.held.moveTo(this.marked);
  }

  take(): void {
    const { marked } = this;
    if (marked.end === 0) return;
    const position = this.disabled()?.checkpoint() ?? -1;
    // A pool of disabled entities costs nothing until one of them is enabled.
    if (position >= 0 && position === this.parkedAt) return;
    this.parkedAt = position;
    this.marked = this.taken;
    this.taken = marked;
  }

  /** The marks that wait, each with its stamp. */
  capture(old: Entries = new Entries(1, 0)): Entries {
    const { marked, store } = this;
    old.truncate(0);
    for (let word = marked.nextWord(0); word >= 0; word = marked.nextWord(word + 1)) {
      for (let left = marked.words[word] & store.words[word]; left !== 0; left &= left - 1) {
        const cell = old.push();
        old.heads[cell] = (word << 5) | (31 - Math.clz32(left & -left));
        old.numbers[cell] = this.stamps[old.heads[cell]];
      }
    }
    return old;
  }

  /** A row whose mark is undone may well be different from what was last heard. */
  restore(kept?: Entries): void {
    this.parkedAt = -1;
    this.marked.moveTo(this.restored);
    for (let cell = 0; kept !== undefined && cell < kept.count; cell++) {
      this.marked.add(kept.heads[cell]);
      this.stamps[kept.heads[cell]] = kept.numbers[cell];
    }
  }

  encode(kept: Entries): unknown {
    return kept.count === 0 ? undefined : kept.heads.subarray(0, kept.count);
  }

  decode(slots: unknown = new Int32Array(0), refuse: (why: string) => never): Entries {
    const kept = new Entries(1, 0);
    const fits = slots instanceof Int32Array && slots.every((slot) => slot >= 0 && slot < this.state.capacity);
    if (!fits || !kept.decode([slots, new Float64Array(slots.length).fill(this.attached), []]))
      refuse(`its ${this.label} are damaged`);
    return kept;
  }

  settle(): void {
    if (this.restored.end > 0) rewriters.of(this.state).run(this);
  }

  /** Tells of the restored rows that have been enabled since, once the present is being shown. */
  settleOwed(): void {
    if (this.owed.end === 0) return;
    const { running, replaying } = simulations.of(this.state);
    if (running || replaying || !this.hasEnabled(this.owed)) return;
    this.owed.moveTo(this.restored);
    this.settle();
  }

  leave(): void {}

  write(): void {}

  arrive(): void {
    this.restored.moveTo(this.taken);
    this.announce();
  }

  announce(): void {
    const { state, store, taken } = this;
    if (this.channel.size === 0) taken.clear();
    if (taken.end === 0) return;
    const { operation, entities } = state;
    const { context } = store;
    const disabled = this.disabled();
    const waiting = operation.restoring ? this.owed : this.marked;
    for (let word = taken.nextWord(0); word >= 0; word = taken.nextWord(word + 1)) {
      const hidden = disabled === null ? 0 : disabled.words[word] & taken.words[word] & store.words[word];
      if (hidden !== 0) {
        waiting.touch(word);
        waiting.words[word] |= hidden;
      }
      for (let left = taken.words[word] & store.words[word] & ~hidden; left !== 0; left &= left - 1) {
        context.slot = (word << 5) | (31 - Math.clz32(left & -left));
        context.entity = entities.at(context.slot);
        context.loading = operation.loading;
        operation.lock();
        this.channel.notify(state, context);
        operation.unlock();
      }
    }
    taken.clear();
  }
}

/** A world's feeds, in the order in which their components were first observed. */
export const changeFeeds = /* @__PURE__ */ new Extension<ChangeFeed[], WorldState>((state) => {
  const feeds: ChangeFeed[] = [];
  state.cascade.afterFlush.push(() => {
    for (let i = 0; i < feeds.length; i++) feeds[i].take();
    for (let i = 0; i < feeds.length; i++) feeds[i].announce();
    for (let i = 0; i < feeds.length; i++) feeds[i].settleOwed();
  });
  return feeds;
});

function feedOf(state: WorldState, store: Store): ChangeFeed {
  const feeds = changeFeeds.of(state);
  let feed = feeds.find((one) => one.store === store);
  if (feed === undefined) {
    feed = new ChangeFeed(state, store);
    feeds.push(feed);
    store.watch(feed);
    simulations.of(state).owners.push(feed);
  }
  return feed;
}

/** The component has been inserted, `set` or marked. It fires once per entity, after each system and at `flush`. */
export function onChange<S extends Schema, Mutable extends boolean>(
  component: Component<S, Mutable>,
): Trigger<HookContext<S, Mutable>>;
export function onChange(component: Component, second?: unknown): unknown {
  const definition = definitionOf(component);
  // It may be an index, as in `components.map(onChange)`.
  if (second !== undefined && typeof second !== 'number') {
    throwBadArgument('A second argument of `onChange`', 'given an observer of its own', second);
  }
  const role = `onChange observer of ${definition.name}`;
  return triggerOf((state, run) => [feedOf(state, state.storeOf(definition)).listener(run, role)], {
    name: 'onChange',
    definitions: [definition],
  });
}
