import type { Entity } from '../../core/api/entity.js';
import { despawn } from '../../core/lifecycle/despawn.js';
import type { WorldState } from '../../core/lifecycle/state.js';
import { Step, Steps } from '../../core/schema/order.js';
import { Links, Upkeep } from '../relations/links.js';
import type { Relation } from '../relations/relation.js';

interface Owner {
  despawnFast(pair: Entity, slot: number): boolean;
  losingLink(slot: number): void;
}

/** The links from the pair entities of one type to one of their ends. Where another link would be cut, a pair dies. */
export class PairLinks extends Links {
  constructor(
    state: WorldState,
    relation: Relation,
    private readonly pairs: Owner,
  ) {
    super(state, relation);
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

  override linkLeaving(slot: number): void {
    super.linkLeaving(slot);
    this.pairs.losingLink(slot);
  }

  /** Queues the despawn of a pair. */
  dissolve(pair: Entity): void {
    this.queue(Upkeep.Follow, pair);
  }

  protected override apply(step: Upkeep, entity: Entity, slot: number): void {
    if (step === Upkeep.Join || step === Upkeep.Prune) super.apply(step, entity, slot);
    else if (!this.pairs.despawnFast(entity, slot)) despawn(this.state, entity, slot);
  }
}
