import type { Entity } from '../../core/api/entity.js';
import type { WorldState } from '../../core/lifecycle/state.js';
import type { Clock } from '../../core/storage/bitset.js';
import { End } from '../relations/lists.js';
import type { Edges } from './edges.js';
import { type LinkedMatcher, LinkedQuery } from './linked-query.js';
import { SourceSet } from './source-set.js';

/** A query that says, as it catches up, which slots have begun or ceased to match. */
class Targets extends LinkedQuery {
  readonly words: Int32Array = this.selection.words;
  flipped: ((slot: number, matches: boolean) => void) | null = null;

  protected override refresh(word: number): void {
    const { words, flipped } = this;
    const before = words[word];
    super.refresh(word);
    if (flipped === null) return;
    for (let left = before ^ words[word]; left !== 0; left &= left - 1) {
      flipped((word << 5) | (31 - Math.clz32(left & -left)), (before & left & -left) === 0);
    }
  }
}

/** The sources of the entities that match some terms. A target that changes costs its own sources, and no others. */
export class SourcesOfMatches extends SourceSet {
  private readonly targets: Targets;
  private readonly flipped = (slot: number, matches: boolean): void => this.spread(slot, matches);

  constructor(state: WorldState, edges: Edges, clock: Clock, key: string, matcher: LinkedMatcher) {
    super(state, edges, clock, key, matcher.named);
    this.targets = new Targets(state, matcher, clock, false);
  }

  protected wants(target: Entity): boolean {
    const slot = this.state.entities.slot(target);
    return (this.targets.words[slot >> 5] & (1 << slot)) !== 0;
  }

  protected catchUp(): void {
    const { edges, targets } = this;
    if (edges.position - this.seen > edges.sources.length) {
      this.rebuild();
      return;
    }
    targets.flipped = this.flipped;
    targets.peek();
    this.replay(End.Slot);
  }

  protected rebuild(): void {
    const { targets } = this;
    targets.flipped = null;
    const selection = targets.peek();
    const end = this.state.entities.topWord;
    this.clear();
    for (let word = selection.nextWord(0, end); word >= 0; word = selection.nextWord(word + 1, end)) {
      for (let left = targets.words[word]; left !== 0; left &= left - 1) {
        this.spread((word << 5) | (31 - Math.clz32(left & -left)), true);
      }
    }
  }
}
