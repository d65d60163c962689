import { Op } from '../commands/buffer.js';
import { despawn } from '../lifecycle/despawn.js';
import { insert } from '../lifecycle/insert.js';
import type { Plan } from '../lifecycle/plan.js';
import { remove } from '../lifecycle/remove.js';
import type { WorldState } from '../lifecycle/state.js';
import type { Definition } from '../schema/component.js';
import { type Entity, entityFromNumber, entityToNumber, NO_ENTITY } from '../schema/entity.js';
import type { Value } from '../schema/value.js';
import type { Store } from '../storage/store.js';
import { End, SourceLists } from './lists.js';

/**
 * One relationship in one world. The link on the source is the truth; the hooks here keep each target's list and
 * backlink in step with it. Linking is queued, and unlinking is immediate.
 */
export class Upkeep {
  readonly lists: SourceLists;
  readonly links: Store;
  readonly backlinks: Store;
  readonly targets: { readonly [slot: number]: Entity };
  private readonly linkPlan: Plan;
  private readonly backlinkPlan: Plan;
  /** The indices of its four commands among the world's actions. */
  private readonly steps: { join: number; prune: number; sever: number; follow: number };

  constructor(
    private readonly state: WorldState,
    link: Definition,
    backlink: Definition,
    private readonly linkedDespawn: boolean,
  ) {
    this.lists = new SourceLists(state);
    this.links = state.storeOf(link);
    this.backlinks = state.storeOf(backlink);
    this.targets = this.links.columns.arrays[0] as unknown as Entity[];
    this.linkPlan = state.planOf(link.layout);
    this.backlinkPlan = state.planOf(backlink.layout);
    const step = (verb: string, run: (entity: Entity, slot: number, values: Value) => void): number => {
      const apply = (entity: Entity, values: Value): void => {
        if (state.entities.isAlive(entity)) run(entity, state.entities.slot(entity), values);
      };
      return state.buffer.actions.push({ name: `${verb} ${link.name}`, upkeep: true, apply }) - 1;
    };
    this.steps = {
      join: step('link', (source, slot, values) => this.join(source, slot, values)),
      prune: step('prune', (target, slot) => {
        if (this.lists.first[slot] === End.Slot) remove(state, target, slot, this.backlinkPlan);
      }),
      sever: step('unlink', (source, slot) => remove(state, source, slot, this.linkPlan)),
      follow: step('despawn by', (source, slot) => despawn(state, source, slot)),
    };
  }

  /** The link's onInsert. A target that is reserved may yet be spawned in time. */
  linkInserted(source: Entity, slot: number): void {
    const { entities, buffer } = this.state;
    const target = this.targets[slot];
    if (target === source) {
      this.refuse('SELF_LINK', source);
    } else if (entities.isAlive(target) || entities.isReserved(target)) {
      buffer.open().pushNumber(entityToNumber(target));
      buffer.close(Op.Action, this.steps.join, source);
    } else {
      this.refuse('DEAD_TARGET', source);
    }
  }

  /** The link's onReplace. */
  linkLeaving(slot: number): void {
    const { entities, buffer } = this.state;
    const target = this.targets[slot];
    const targetSlot = entities.slot(target);
    if (!entities.isAlive(target) || !this.backlinks.has(targetSlot)) return;
    if (this.lists.owner[slot] === target) {
      this.lists.delete(targetSlot, slot);
      this.backlinks.markChanged(targetSlot);
    }
    if (this.lists.first[targetSlot] === End.Slot) buffer.add(Op.Action, this.steps.prune, target);
  }

  /** The backlink's onReplace. The list stays readable for the phases that are left. */
  backlinkLeaving(slot: number): void {
    const { first, next, owner } = this.lists;
    for (let source = first[slot]; source !== End.Slot; source = next[source]) owner[source] = NO_ENTITY;
    this.queueForSources(this.steps.sever, slot);
  }

  /** The backlink's onDespawn, with `linkedDespawn`. */
  targetDespawning(slot: number): void {
    this.queueForSources(this.steps.follow, slot);
  }

  private queueForSources(step: number, slot: number): void {
    const { entities, buffer } = this.state;
    const { first, next } = this.lists;
    for (let source = first[slot]; source !== End.Slot; source = next[source]) {
      buffer.add(Op.Action, step, entities.at(source));
    }
  }

  /** Lists a source under its target, unless an earlier command has changed the link or has done so already. */
  private join(source: Entity, slot: number, values: Value): void {
    const { state, lists } = this;
    const target = entityFromNumber(values.numbers[values.at] | 0);
    if (!this.links.has(slot) || this.targets[slot] !== target || lists.owner[slot] !== NO_ENTITY) return;
    if (!state.entities.isAlive(target)) this.refuse('DEAD_TARGET', source);
    else if (this.linkedDespawn && this.isAbove(source, target)) this.refuse('LINK_CYCLE', source);
    else this.list(target, slot, values);
  }

  /** Appends a source to a living target's list, and gives the target its backlink. `values` is not read. */
  list(target: Entity, source: number, values: Value): void {
    const slot = this.state.entities.slot(target);
    const isFirst = !this.backlinks.has(slot);
    if (isFirst) this.lists.reset(slot);
    this.lists.append(target, slot, source);
    if (isFirst) insert(this.state, target, slot, this.backlinkPlan, values, false);
    else this.backlinks.markChanged(slot);
  }

  /** Whether `source` is an ancestor of `target`. Only an entity with sources of its own can be. */
  private isAbove(source: Entity, target: Entity): boolean {
    const { entities } = this.state;
    if (!this.backlinks.has(entities.slot(source))) return false;
    let above = target;
    while (above !== NO_ENTITY && above !== source) above = this.lists.owner[entities.slot(above)];
    return above === source;
  }

  private refuse(code: string, source: Entity): void {
    this.state.warn(code, source, this.links.definition.component);
    this.state.buffer.add(Op.Action, this.steps.sever, source);
  }
}
