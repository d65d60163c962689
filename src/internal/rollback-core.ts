import type { Entity } from '../core/api/entity.js';
import { discard } from '../core/commands/flush.js';
import { type Callback, call } from '../core/lifecycle/callback.js';
import { fireOne } from '../core/lifecycle/dispatch.js';
import type { WorldState } from '../core/lifecycle/state.js';
import { changeReads } from '../core/query/changes.js';
import { NO_ENTITY } from '../core/schema/entity.js';
import { Step, Steps } from '../core/schema/order.js';
import type { Store } from '../core/storage/store.js';
import { stateOf } from '../core/world/world.js';
import type { Core } from './core.js';

export { attachWord, detachWord } from '../core/storage/words.js';

/** The allocator of a world at rest, by words. From `top` on, no slot has been used. */
export interface AllocatorWords {
  readonly top: number;
  readonly count: number;
  readonly alive: Int32Array;
  readonly resting: Int32Array;
}

/** What a timeline needs of a world beyond its `Core`. Unlike that one's helpers, these take no closure. */
export class TimelineCore {
  /** Whether `dropSpawns` has used up handles since the allocator was last written. */
  hasDroppedSpawns = false;
  readonly #state: WorldState;
  readonly #word = new Int32Array(1);

  constructor(core: Core) {
    this.#state = stateOf(core.world);
  }

  /** Holds structure still until `unlock`. No callback may be running. */
  lock(): void {
    this.#state.operation.lock();
  }

  unlock(): void {
    this.#state.operation.unlock();
  }

  /** Keeps faults from being reported until `resumeFaults`. */
  deferFaults(): void {
    this.#state.faults.defer();
  }

  resumeFaults(): void {
    this.#state.faults.resume();
  }

  reportFaults(): void {
    this.#state.faults.report(NO_ENTITY);
  }

  dropWaitingCommands(): void {
    discard(this.#state, this.#state.cascade.claimed);
  }

  /** Drops a restore's commands as soon as one holds a slot, so that the spawns of many hooks cannot fill the world. */
  dropSpawns(): void {
    if (this.#state.entities.reserved === 0) return;
    this.dropWaitingCommands();
    this.hasDroppedSpawns = true;
  }

  /** Whether a callback runs when this component comes, goes or is replaced. */
  isHeard(store: Store): boolean {
    return (store.flags & (Steps.Arrival | Steps.Death)) !== 0;
  }

  /** Whether a callback can run for a spawn or a despawn, whatever its components. */
  get hearsEntities(): boolean {
    const { flags, scopedSlots } = this.#state.listeners;
    return (flags & (Steps.Arrival | Steps.Death)) !== 0 || scopedSlots !== null;
  }

  /** Writes those of `slots` whose spawn or despawn can be heard whatever their components. */
  writeHeardEntities(slots: Int32Array, end: number, into: Int32Array): void {
    const { flags, scopedSlots } = this.#state.listeners;
    if ((flags & (Steps.Arrival | Steps.Death)) !== 0) for (let word = 0; word < end; word++) into[word] = slots[word];
    else if (scopedSlots !== null) for (let word = 0; word < end; word++) into[word] = slots[word] & scopedSlots[word];
    else into.fill(0, 0, end);
  }

  /** Whether `fireAlone` can serve this component. */
  canFireAlone(store: Store): boolean {
    return (store.flags & Steps.Transitions) === 0;
  }

  /** The fast path for the despawns or spawns of the slots in `words[from]` up to `to`, which only this component hears. */
  fireAlone(store: Store, isLeaving: boolean, words: Int32Array, from: number, to: number): void {
    const state = this.#state;
    const { entities, operation } = state;
    const { handles } = entities;
    const { context, flags } = store;
    const wanted = (isLeaving ? Steps.Death : Steps.Arrival) & ~Steps.Transitions;
    const hook = this.#soleHook(store, flags & wanted);
    context.loading = true;
    for (let word = from; word < to; word++) {
      for (let left = words[word]; left !== 0; left &= left - 1) {
        const slot = (word << 5) | (31 - Math.clz32(left & -left));
        const entity = handles[slot] as unknown as Entity;
        if (hook !== null && store.flags === flags) {
          context.entity = entity;
          context.slot = slot;
          operation.lock();
          call(state, hook, context);
          operation.unlock();
        } else if ((store.flags & wanted) !== 0) {
          fireOne(state, store, store.flags & wanted, entity, slot);
        }
        if (entities.reserved !== 0) this.dropSpawns();
      }
    }
  }

  /** Null unless these steps are one hook and nothing else. */
  #soleHook({ id }: Store, steps: number): Callback | null {
    const isSingle = steps !== 0 && (steps & (steps - 1)) === 0;
    return isSingle ? this.#state.listeners.hooks[id * Step.Count + 31 - Math.clz32(steps)] : null;
  }

  /** Ends the observers of the entities in these words, which are about to go. */
  orphan(slots: Int32Array, end: number): void {
    const { listeners, entities } = this.#state;
    const { scopedSlots, observers } = listeners;
    for (let word = 0; scopedSlots !== null && word < end; word++) {
      for (let left = slots[word] & scopedSlots[word]; left !== 0; left &= left - 1) {
        observers?.orphan(entities.at((word << 5) | (31 - Math.clz32(left & -left))));
      }
    }
  }

  /** Gives a despawn's callbacks the order of this list, with any others last. Null undoes that. */
  orderComponents(stores: readonly Store[] | null): void {
    this.#state.listeners.sortComponents = stores && sorterFor(stores);
  }

  /** `guard` runs before each consuming read of an `Added` or `Changed` query, with the name of such a component. */
  guardChangeReads(isRefused: (() => boolean) | null, refuse: (name: string) => never): void {
    changeReads.of(this.#state).guard =
      isRefused &&
      (({ clauses }): void => {
        if (isRefused()) refuse(clauses.find((clause) => clause.track)?.definitions[0].name ?? '');
      });
  }

  /**
   * Puts the allocator back, once the handles below `top` have been. `topWord` never shrinks, since queries look no
   * further: the words above `top` become as they were when first opened, which no spawn can tell from unopened ones.
   */
  writeAllocator({ top, count, alive, resting }: AllocatorWords): void {
    const { entities, living } = this.#state;
    const { handles, free, freeSummary, capacity } = entities;
    const end = Math.max(top, entities.topWord);
    for (let slot = top << 5, last = Math.min(capacity, end << 5); slot < last; slot++) handles[slot] = ~slot;
    const rests = entities.resting;
    for (let word = 0; word < top; word++) {
      rests[word] = resting[word];
      free[word] = ~(alive[word] | resting[word]);
    }
    for (let word = top; word < end; word++) {
      rests[word] = 0;
      free[word] = -1;
    }
    if (end << 5 > capacity) free[end - 1] &= ~(-1 << capacity);
    for (let word = 0; word < end; word++) if (free[word] !== 0) freeSummary[word >> 5] |= 1 << word;
    for (let word = 0; living !== null && word < end; word++) {
      const wanted = word < top ? alive[word] : 0;
      if (living.words[word] === wanted) continue;
      this.#word[0] = ~wanted;
      living.deleteWord(word, this.#word, 0);
      if (wanted !== 0) living.addWord(word, alive, word);
    }
    this.hasDroppedSpawns = false;
    entities.restoredAt = ++entities.deaths;
    entities.topWord = end;
    entities.endWord = Math.max(1, top);
    entities.cursor = 0;
    entities.spare = capacity - count;
  }
}

function sorterFor(stores: readonly Store[]): (ids: Int32Array, count: number) => void {
  const ranks = new Int32Array(1 + Math.max(0, ...stores.map(({ id }) => id))).fill(stores.length);
  for (const [rank, { id }] of stores.entries()) ranks[id] = rank;
  const rankOf = (id: number): number => (id < ranks.length ? ranks[id] : stores.length);
  return (ids, count) => {
    for (let i = 1; i < count; i++) {
      const id = ids[i];
      let at = i;
      for (; at > 0 && rankOf(ids[at - 1]) > rankOf(id); at--) ids[at] = ids[at - 1];
      ids[at] = id;
    }
  };
}
