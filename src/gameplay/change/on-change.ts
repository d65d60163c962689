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
import type { Store, Watcher } from '../../core/storage/store.js';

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

  clear(): void {
    for (let word = this.nextWord(0); word >= 0; word = this.nextWord(word + 1)) {
      this.words[word] = 0;
      this.summary[word >> 5] ^= 1 << word;
    }
    this.end = 0;
  }
}

/** The `onChange` observers of one component, and the rows that they have yet to hear of. */
class ChangeFeed implements Watcher {
  readonly channel = new Channel();
  marked: Marks;
  /** What is being announced. Marks made meanwhile go to `marked`, for the next time. */
  private taken: Marks;
  /** Counts the observers ever attached. `stamps` has, per slot, that count at its last mark. */
  private attached = 0;
  private readonly stamps: Float64Array;

  constructor(
    private readonly state: WorldState,
    readonly store: Store,
  ) {
    this.marked = new Marks(state.capacity);
    this.taken = new Marks(state.capacity);
    this.stamps = allocate(Float64Array, state.capacity);
  }

  /** It hears no mark from before now, though other observers may have yet to. */
  listener(run: Run, role: string): Listener {
    const since = ++this.attached;
    return new Listener(run, role, this.channel, (slot) => this.stamps[slot] >= since);
  }

  written(slot: number): void {
    if (this.state.operation.restoring === true) return;
    this.stamps[slot] = this.attached;
    this.marked.touch(slot >> 5);
    this.marked.words[slot >> 5] |= 1 << slot;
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

  take(): void {
    const { marked } = this;
    this.marked = this.taken;
    this.taken = marked;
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
        context.loading = false;
        operation.lock();
        this.channel.notify(state, context);
        operation.unlock();
      }
    }
    taken.clear();
  }
}

/** A world's feeds, in the order in which their components were first observed. */
const changeFeeds = /* @__PURE__ */ new Extension<ChangeFeed[], WorldState>((state) => {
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
  }
  return feed;
}

/** Whether the next flush has marks to take to an `onChange` observer. */
export function hasUnheardChanges(state: WorldState): boolean {
  const feeds = changeFeeds.find(state);
  for (let i = 0; feeds !== null && i < feeds.length; i++) if (feeds[i].hasNews()) return true;
  return false;
}

export function dropUnheardChanges(state: WorldState): void {
  const feeds = changeFeeds.find(state);
  for (let i = 0; feeds !== null && i < feeds.length; i++) feeds[i].marked.clear();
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
