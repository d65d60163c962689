import type { Entity } from '../api/entity.js';
import { despawn } from '../lifecycle/despawn.js';
import { insert } from '../lifecycle/insert.js';
import type { WorldState } from '../lifecycle/state.js';
import { Links, Upkeep } from '../relations/links.js';
import { End } from '../relations/lists.js';
import type { Relation } from '../relations/relation.js';
import { entityToNumber, NO_ENTITY } from '../schema/entity.js';
import { Step, Steps } from '../schema/order.js';
import type { Store } from '../storage/store.js';

interface Owner {
  readonly store: Store;
  readonly sources: PairLinks;
  readonly targets: PairLinks;
  despawnFast(pair: Entity, slot: number): boolean;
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
    if (!this.isMending) super.linkInserted(pair, slot);
  }

  /** Gives a new pair its link to a living end, and lists it there, with no callback. */
  link(slot: number, end: Entity): void {
    const { links } = this;
    links.attach(slot);
    (this.targets as Entity[])[slot] = end;
    this.adopt(slot);
    if (links.watchers.length > 1) links.written(slot, true);
  }

  /** Whether no callback but the library's would hear a pair lose this link, or its end lose the backlink. */
  isUnheard(): boolean {
    const flags = (this.links.flags & ~(1 << Step.DespawnHook)) | this.backlinks.flags;
    return (flags & (Steps.Death | Steps.Transitions) & ~(1 << Step.ReplaceHook)) === 0;
  }

  /** All that the link's `onReplace` hook would do and cause, if `isUnheard`. */
  unlink(slot: number): void {
    const { lists, backlinks } = this;
    const end = lists.owner[slot];
    if (end === NO_ENTITY) return;
    const endSlot = this.state.entities.slot(end);
    lists.delete(endSlot, slot);
    if (lists.first[endSlot] === End.Slot) backlinks.detach(endSlot);
    else backlinks.markChanged(endSlot);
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
    if (this.pairs.despawnFast(entity, slot)) return;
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
