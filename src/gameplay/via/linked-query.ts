import type { Entity } from '../../core/api/entity.js';
import type { WorldState } from '../../core/lifecycle/state.js';
import { CachedQuery } from '../../core/query/cached-query.js';
import { ChoiceMatcher, isInAny } from '../../core/query/choice-matcher.js';
import type { Selection } from '../../core/query/selection.js';
import { GrowingList } from '../../core/query/slot-list.js';
import { type Clause, Test } from '../../core/query/terms.js';
import { type Bitset, type Clock, COUNTER_MASK } from '../../core/storage/bitset.js';
import { PatchedSelection } from './patched-selection.js';
import type { SourceSet } from './source-set.js';

/** A matcher whose clauses may have `Via`s. */
export class LinkedMatcher extends ChoiceMatcher {
  readonly sets: SourceSet[] = [];
  /** Those that every match is in, and those that none is. */
  readonly required: SourceSet[] = [];
  private readonly banned: SourceSet[] = [];
  /** The entities that it names, at any depth. */
  readonly named: readonly Entity[];

  constructor(state: WorldState, clauses: readonly Clause[]) {
    super(state, clauses);
    const keys = new Set<string>();
    for (const { test, definitions, vias } of clauses) {
      if (!vias) continue;
      const sets = vias.map((via) => via.setIn(state) as SourceSet);
      const stores = test === Test.AnyOf ? definitions.map((definition) => state.storeOf(definition)) : [];
      this.sets.push(...sets);
      if (test === Test.Without) this.banned.push(...sets);
      else this.anyOf.push([...stores, ...sets]);
      if (test === Test.With) this.required.push(...sets);
      const names = [...new Set([...stores.map(({ id }) => `${id}`), ...sets.map(({ key }) => key)])].sort();
      for (const key of test === Test.Without ? names.map((name) => `!${name}`) : [names.join()]) keys.add(key);
    }
    this.named = [...new Set(this.sets.flatMap(({ named }) => named))];
    this.key = [this.key, ...[...keys].sort()].join('&');
  }

  update(): void {
    for (let i = 0; i < this.sets.length; i++) this.sets[i].update();
  }

  /** After `update`. */
  override writeWord(into: Int32Array, index: number, within: Bitset | null): boolean {
    const { banned } = this;
    const before = into[index];
    super.writeWord(into, index, within);
    for (let i = 0; i < banned.length; i++) into[index] &= ~banned[i].words[index];
    return into[index] !== before;
  }

  override has(slot: number): boolean {
    this.update();
    return super.has(slot) && !isInAny(this.banned, slot);
  }
}

/** A query that follows the journals of its `Via`s as it does those of its components. */
export class LinkedQuery extends CachedQuery {
  declare readonly matcher: LinkedMatcher;
  private setsRevision = -1;
  private setsEra = 0;

  constructor(
    state: WorldState,
    matcher: LinkedMatcher,
    private readonly setsClock: Clock,
    /** Whether it lasts as long as the world, and loops will run over it. */
    isRoomy: boolean,
  ) {
    const { scratch } = state.queries;
    const list = isRoomy ? scratch.newList(state.entities) : new GrowingList(state.entities);
    // Not in the arena, which never gives memory back.
    super(state, matcher, scratch, new PatchedSelection(state.capacity, list, scratch));
    for (const source of new Set([...matcher.sets, ...matcher.anyOf.flat()])) {
      if (this.sources.includes(source)) continue;
      this.sources.push(source);
      this.seen.push(0);
    }
  }

  override peek(): Selection {
    this.matcher.update();
    const { revision, era } = this.setsClock;
    if (revision !== this.setsRevision) this.revision = -1;
    if (era !== this.setsEra) this.era = -1;
    this.setsRevision = revision;
    this.setsEra = era;
    const { clock } = this.storage;
    if (clock.revision !== this.revision || clock.era !== this.era) this.skipAhead();
    return super.peek();
  }

  /** A query for one squad catches up by looking at that squad, if more than that has happened elsewhere. */
  private skipAhead(): void {
    const narrowest = this.narrowest();
    if (narrowest === null) return;
    const { selection, sources, seen } = this;
    const { clock, entities } = this.storage;
    let spare = clock.era === this.era ? narrowest.size + selection.size : -1;
    for (let i = 0; i < sources.length && spare >= 0; i++) {
      const behind = (sources[i].position - seen[i]) & COUNTER_MASK;
      spare = behind > sources[i].journal.length ? -1 : spare - behind;
    }
    if (spare >= 0) return;
    const end = entities.topWord;
    for (let word = selection.nextWord(0, end); word >= 0; word = selection.nextWord(word + 1, end)) this.refresh(word);
    for (let word = narrowest.nextWord(0); word >= 0; word = narrowest.nextWord(word + 1)) this.refresh(word);
    for (let i = 0; i < sources.length; i++) seen[i] = sources[i].checkpoint();
    this.era = clock.era;
  }

  /** The smallest set that holds every match, if going by it beats a scan of all words. */
  private narrowest(): SourceSet | null {
    const { required } = this.matcher;
    let best: SourceSet | null = null;
    let least = this.storage.entities.topWord - this.selection.size;
    for (let i = 0; i < required.length; i++) {
      if (required[i].size >= least) continue;
      best = required[i];
      least = best.size;
    }
    return best;
  }
}
