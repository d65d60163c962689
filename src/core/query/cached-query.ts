import { wordsFor } from '../storage/bits.js';
import { type Bitset, COUNTER_MASK } from '../storage/bitset.js';
import type { Storage } from '../storage/storage.js';
import type { Matcher } from './matcher.js';
import { LiveQuery, type Scratch } from './query.js';
import { Selection } from './selection.js';

/** In the arena, where kernels use the words as lane masks. */
function selectionInArena({ arena, capacity, entities }: Storage, scratch: Scratch): Selection {
  const words = arena.allocate(Int32Array, wordsFor(capacity));
  return new Selection(words, scratch.newList(entities), arena.allocate(Int32Array, wordsFor(words.length)));
}

/** A query that catches up when it is read, from the journals of the bitsets that it depends on. */
export class CachedQuery extends LiveQuery {
  protected revision = -1;
  protected era = -1;
  protected readonly sources: Bitset[];
  /** The position in each source's journal that `selection` reflects. */
  protected readonly seen: number[];
  private readonly living: Bitset | null;

  constructor(storage: Storage, matcher: Matcher, scratch: Scratch, selection = selectionInArena(storage, scratch)) {
    super(storage, matcher, scratch, selection);
    this.living = matcher.matchesEmpty ? storage.livingSlots() : null;
    this.sources = this.living === null ? matcher.stores() : [this.living, ...matcher.stores()];
    this.seen = this.sources.map(() => 0);
  }

  peek(): Selection {
    const { clock } = this.storage;
    if (clock.revision !== this.revision || clock.era !== this.era) this.catchUp();
    return this.selection;
  }

  override count(): number {
    const evident = this.matcher.evidentCount();
    return evident >= 0 ? evident : this.peek().size;
  }

  private catchUp(): void {
    const { sources, seen } = this;
    const { clock, entities } = this.storage;
    // Positions from another era may have wrapped.
    let rescan = clock.era !== this.era;
    let backlog = 0;
    for (let i = 0; i < sources.length; i++) {
      const behind = (sources[i].position - seen[i]) & COUNTER_MASK;
      if (behind > sources[i].journal.length) rescan = true;
      else backlog += behind;
    }
    if (backlog >= entities.topWord) rescan = true;
    // With no match then and none now, what happened in between is of no matter.
    const isIdle = this.selection.size === 0 && this.matcher.evidentCount() === 0;
    if (rescan && !isIdle) for (let word = 0; word < entities.topWord; word++) this.refresh(word);
    for (let i = 0; i < sources.length; i++) {
      const { journal } = sources[i];
      const position = sources[i].checkpoint();
      const last = journal.length - 1;
      for (let left = rescan || isIdle ? 0 : (position - seen[i]) & COUNTER_MASK; left > 0; left--) {
        this.refresh(journal[(position - left) & last]);
      }
      seen[i] = position;
    }
    this.revision = clock.revision;
    this.era = clock.era;
  }

  protected refresh(word: number): void {
    if (this.matcher.writeWord(this.selection.words, word, this.living)) this.selection.noteChange(word);
  }
}
