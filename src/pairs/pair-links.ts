import type { Entity } from '../api/entity.js';
import { despawn } from '../lifecycle/despawn.js';
import { insert } from '../lifecycle/insert.js';
import type { WorldState } from '../lifecycle/state.js';
import { Links, Upkeep } from '../relations/links.js';
import type { Relation } from '../relations/relation.js';
import { entityToNumber } from '../schema/entity.js';
import type { Store } from '../storage/store.js';

interface Owner {
  readonly store: Store;
  readonly sources: PairLinks;
  readonly targets: PairLinks;
}

/** The links from the pair entities of one type to one of their ends. Where another link would be cut, a pair dies. */
export class PairLinks extends Links {
  private isMending = false;

  constructor(
    state: WorldState,
    relation: Relation,
    private readonly pairs: Owner,
  ) {
    super(state, relation);
  }

  override linkInserted(pair: Entity, slot: number): void {
    if (!this.isMending && !this.isListed(slot)) super.linkInserted(pair, slot);
  }

  /** Queues the despawn of a pair. */
  dissolve(pair: Entity): void {
    this.queue(Upkeep.Follow, pair);
  }

  protected override apply(step: Upkeep, entity: Entity, slot: number): void {
    if (step === Upkeep.Join || step === Upkeep.Prune) {
      super.apply(step, entity, slot);
      return;
    }
    const { store, sources, targets } = this.pairs;
    if (store.has(slot)) {
      sources.mend(entity, slot);
      targets.mend(entity, slot);
    }
    despawn(this.state, entity, slot);
  }

  /** Puts back a link that was removed, whose column still has it, since the pair's hooks may count on both. */
  private mend(pair: Entity, slot: number): void {
    if (this.links.has(slot)) return;
    const { staging } = this.state;
    staging.truncate(0, 0);
    staging.pushNumber(entityToNumber(this.targets[slot]));
    this.isMending = true;
    insert(this.state, pair, slot, this.linkPlan, staging.values, false);
    this.isMending = false;
  }
}
