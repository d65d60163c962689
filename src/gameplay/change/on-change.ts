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
import { nextBit, wordsFor } from '../../core/storage/bits.js';
import { Extension } from '../../core/storage/keyed.js';
import type { Rewindable } from '../../core/storage/rewindable.js';
import type { Store, Watcher } from '../../core/storage/store.js';
import { type Rewrite, rewriters } from '../../core/world/rewrite.js';
import { Entries } from './entries.js';
import { simulations } from './simulation.js';

/** A set of slots. Bit `w` of `summary` is set while `words[w]` may have a member, and none is from word `end` on. */
class Marks {
  readonly words: Int32Array;
  readonly summary: Int32Array;
  end = 0;

  constructor(capacity: number) {
    this.words = allocate(Int32Array, wordsFor(capacity));
    this.summary = allocate(Int32Array, wordsFor(this.words.length));
  }

  /** To be called before a write to `words`. */
  touch(word: number): void {
    this.summary[word >> 5] |= 1 << word;
    if (word >= this.end) this.end = word + 1;
  }

  /** The first word at or after `from` that may have a member, or -1. */
  nextWord(from: number): number {
    return nextBit(this.summary, from, this.end);
  }

  add(slot: number): void {
    this.touch(slot >> 5);
    this.words[slot >> 5] |= 1 << slot;
  }

  /** Moves every member to `other`. */
  moveTo(other: Marks): void {
    for (let word = this.nextWord(0); word >= 0; word = this.nextWord(word + 1)) {
      other.touch(word);
      other.words[word] |= this.words[word];
    }
    this.clear();
  }

  clear(): void {
    for (let word = this.nextWord(0); word >= 0; word = this.nextWord(word + 1)) {
      this.words[word] = 0;
      this.summary[word >> 5] ^= 1 << word;
    }
    this.end = 0;
  }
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
    this.held = new Marks(state.capacity);
    this.marked = new Marks(state.capacity);
    this.taken = new Marks(state.capacity);
    this.stamps = allocate(Float64Array, state.capacity);
  }

  /** It hears no mark from before now, though other observers may have yet to. */
  listener(run: Run, role: string): Listener {
    const since = ++this.attached;
    return new Listener(
      run,
      role,
      this.channel,
      (slot) => this.stamps[slot] >= since || this.state.operation.restoring,
    );
  }

  written(slot: number): void {
    if (this.state.operation.restoring === false) this.stamps[slot] = this.attached;
    (this.state.operation.restoring === true ? this.restored : this.marked).add(slot);
  }

  writtenWord(word: number, from: Int32Array, at: number): void {
    for (let left = from[at] & this.store.words[word]; left !== 0; left &= left - 1) {
      this.written((word << 5) | (31 - Math.clz32(left & -left)));
    }
  }

  hasNews(): boolean {
    const { marked } = this;
    if (this.channel.size === 0) return false;
    for (let word = marked.nextWord(0); word >= 0; word = marked.nextWord(word + 1)) {
      if ((marked.words[word] & this.store.words[word]) !== 0) return true;
    }
    return false;
  }

  /** Keeps the marks that wait from every flush, or hands them back. */
  hold(isHeld: boolean): void {
    if (isHeld) this.marked.moveTo(this.held);
    else this.held.moveTo(this.marked);
  }

  take(): void {
    const { marked } = this;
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
    const disabled = store.definition.component === Disabled ? null : state.findComponent(Disabled);
    for (let word = taken.nextWord(0); word >= 0; word = taken.nextWord(word + 1)) {
      const hidden = disabled === null ? 0 : disabled.words[word];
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
