import type { WorldState } from '../../core/lifecycle/state.js';
import type { Definition } from '../../core/schema/component.js';
import type { Extension } from '../../core/storage/keyed.js';
import type { Links } from '../relations/links.js';
import { Relation } from '../relations/relation.js';
import type { Pairs } from './pairs.js';

/** What the five components of a pair type share. It is the `role` of the pair's own. */
export interface PairType {
  readonly definition: Definition;
  /** The relationships from the pair entity to its ends. */
  readonly source: Relation;
  readonly target: Relation;
  /** Its own component, the two links and the two backlinks. */
  readonly definitions: readonly Definition[];
  /** Its pairs in each world. */
  readonly pairs: Extension<Pairs, WorldState>;
}

/** The relationship from pair entities to one of their ends. */
export class PairEnd extends Relation {
  constructor(
    link: Definition,
    backlink: Definition,
    readonly pairType: PairType,
  ) {
    super(link, backlink, true);
  }

  protected override createLinks(state: WorldState): Links {
    const pairs = this.pairType.pairs.of(state);
    return this === this.pairType.source ? pairs.sources : pairs.targets;
  }
}

/** Null unless the component is a pair type, or a link or a backlink of one. */
export function pairTypeOf({ role }: Definition): PairType | null {
  return (role as { pairType?: PairType } | null)?.pairType ?? null;
}
