import type { Entity } from '../../core/api/entity.js';
import { allocate } from '../../core/errors.js';
import type { WorldState } from '../../core/lifecycle/state.js';
import { NO_ENTITY } from '../../core/schema/entity.js';
import { nextBit, wordsFor } from '../../core/storage/bits.js';
import { Bitset, type Clock } from '../../core/storage/bitset.js';
import type { Check } from '../../core/storage/keyed.js';
import { End } from '../relations/lists.js';
import type { Edges } from './edges.js';

/**
 * What one `Via` matches in one world: the sources that have an edge to a wanted target. After `update` a query can use
 * it as it uses a component's members. Nothing points to it but the queries and their cache, and it is not in the arena,
 * so it can be collected.
 */
export abstract class SourceSet extends Bitset {
  /** Bit `w` is set while `words[w]` is not 0. */
  private readonly summary: Int32Array;
  /** The position in the ring of `edges` that the set reflects. */
  protected seen = 0;
  private revision = -1;
  private era = -1;
  private restoredAt = -1;

  /** `clock` is that of all such sets, since a read must not count as a change to the world. */
  constructor(
    protected readonly state: WorldState,
    protected readonly edges: Edges,
    clock: Clock,
    readonly key: string,
    /** The entities that it names, at any depth. */
    readonly named: readonly Entity[],
  ) {
    super({ allocate }, state.capacity, clock);
    this.summary = allocate(Int32Array, wordsFor(this.words.length));
  }

  protected abstract wants(target: Entity): boolean;
  /** Catches up, given that no restore has come between. */
  protected abstract catchUp(): void;
  /** Builds the set from nothing. */
  protected abstract rebuild(): void;

  update(): void {
    const { clock, entities } = this.state;
    const isRestored = entities.restoredAt !== this.restoredAt;
    if (clock.revision === this.revision && clock.era === this.era && !isRestored) return;
    if (isRestored) this.rebuild();
    else this.catchUp();
    const { edges } = this;
    for (let source = edges.nextDoubt(); source !== End.Slot; source = edges.nextDoubt()) {
      this.put(source, this.reaches(source));
    }
    this.seen = edges.position;
    this.revision = clock.revision;
    this.era = clock.era;
    this.restoredAt = entities.restoredAt;
  }

  /** The first word at or after `from` that has a member, or -1. */
  nextWord(from: number): number {
    return nextBit(this.summary, from, this.state.entities.topWord);
  }

  audit(check: Check): void {
    this.update();
    const { entities, capacity } = this.state;
    for (let slot = 0; slot < Math.min(capacity, entities.topWord << 5); slot++) {
      check(this.has(slot) === this.reaches(slot), 'a Via has the sources of its targets', slot, this.key);
    }
  }

  /** Doubts the source of each edge that has come or gone: at one target's slot, or at any for -1. */
  protected replay(target: number): void {
    const { edges } = this;
    const { sources, targets } = edges;
    for (let at = this.seen; at < edges.position; at++) {
      const cell = at & (sources.length - 1);
      if (target === End.Slot || targets[cell] === target) edges.doubt(sources[cell]);
    }
  }

  /** For the slot of a target that has become wanted, or unwanted. */
  protected spread(target: number, isWanted: boolean): void {
    const { edges } = this;
    const { far, near } = edges;
    const first = far.firstSource(target);
    // A target that is losing its backlink keeps its list readable, but has let go of all that are in it.
    if (first === End.Slot || far.parents[first] === NO_ENTITY) return;
    for (let edge = first; edge !== End.Slot; edge = far.nextSource(edge)) {
      const source = edges.sourceOf(edge);
      if (source === End.Slot) continue;
      if (isWanted || near === null) this.put(source, isWanted);
      else edges.doubt(source);
    }
  }

  protected clear(): void {
    const { words } = this;
    for (let word = this.nextWord(0); word >= 0; word = this.nextWord(word + 1)) {
      this.deleteWord(word, words, word);
      this.summary[word >> 5] ^= 1 << word;
    }
  }

  private reaches(source: number): boolean {
    const { edges } = this;
    for (let edge = edges.firstFrom(source); edge !== End.Slot; edge = edges.nextFrom(edge)) {
      const target = edges.far.parents[edge];
      if (target !== NO_ENTITY && this.wants(target)) return true;
    }
    return false;
  }

  private put(slot: number, isMember: boolean): void {
    if (this.has(slot) === isMember) return;
    const word = slot >> 5;
    const wasEmpty = this.words[word] === 0;
    if (isMember) this.add(slot);
    else this.delete(slot);
    if (wasEmpty || this.words[word] === 0) this.summary[word >> 5] ^= 1 << word;
  }
}

/** The sources of one entity. It costs nothing while they stay the same, and otherwise at most their number. */
export class SourcesOfEntity extends SourceSet {
  protected wants(target: Entity): boolean {
    return target === this.named[0];
  }

  protected catchUp(): void {
    const { edges } = this;
    const slot = this.state.entities.slot(this.named[0]);
    if (!(edges.changedAt[slot] > this.seen)) return;
    if (edges.position - this.seen > Math.min(edges.sources.length, 8 * this.size)) this.rebuild();
    else this.replay(slot);
  }

  protected rebuild(): void {
    const { entities } = this.state;
    this.clear();
    if (entities.isAlive(this.named[0])) this.spread(entities.slot(this.named[0]), true);
  }
}
