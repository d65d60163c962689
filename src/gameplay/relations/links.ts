import type { Entity } from '../../core/api/entity.js';
import type { EcsError } from '../../core/errors.js';
import { warn } from '../../core/lifecycle/callback.js';
import { despawn } from '../../core/lifecycle/despawn.js';
import { insert } from '../../core/lifecycle/insert.js';
import type { Plan } from '../../core/lifecycle/plan.js';
import { remove } from '../../core/lifecycle/remove.js';
import type { WorldState } from '../../core/lifecycle/state.js';
import { Op } from '../../core/queue/buffer.js';
import { entityToNumber, NO_ENTITY } from '../../core/schema/entity.js';
import type { Value } from '../../core/schema/value.js';
import { partValue } from '../../core/schema/value.js';
import type { Auditable, Check, RowsView } from '../../core/storage/keyed.js';
import type { Store } from '../../core/storage/store.js';
import { validateLinks } from './audit.js';
import { End, SourceLists } from './lists.js';
import type { Relation } from './relation.js';

/** The commands of upkeep. */
export const enum Upkeep {
  /** Lists a source under its target. */
  Join,
  /** Despawns a source with its target. */
  Follow,
  /** Takes a source's link off. */
  Sever,
  /** Takes the backlink off a target that has no sources. */
  Prune,
}

/** Indexed by `Upkeep`. */
const VERBS = ['link', 'despawn by', 'unlink', 'prune'];

/**
 * One relationship in one world. The link on the source is the truth; the hooks here keep each target's list and
 * backlink in step with it. Linking is queued, and unlinking is immediate.
 */
export class Links implements Auditable {
  readonly lists: SourceLists;
  readonly links: Store;
  readonly backlinks: Store;
  readonly targets: { readonly [slot: number]: Entity };
  /** By slot, the target that a source is listed under, or NO_ENTITY. With `linkedDespawn` these have no cycle. */
  readonly parents: { readonly [slot: number]: Entity };
  private readonly linkPlan: Plan;
  private readonly backlinkPlan: Plan;
  /** The index of its first command among the world's actions. */
  private readonly firstAction: number;
  /** Per slot, a bit for each `Upkeep` that there was no memory to queue. */
  private readonly overdue: Uint8Array;

  constructor(
    protected readonly state: WorldState,
    readonly relation: Relation,
  ) {
    const { link, backlink } = relation;
    const { entities, buffer } = state;
    this.lists = new SourceLists(state);
    this.parents = this.lists.owner;
    this.overdue = state.arena.allocate(Uint8Array, state.capacity);
    this.links = state.storeOf(link);
    this.backlinks = state.storeOf(backlink);
    this.targets = this.links.columns.arrays[0] as unknown as Entity[];
    this.linkPlan = state.plans.of(link.layout);
    this.backlinkPlan = state.plans.of(backlink.layout);
    this.firstAction = buffer.actions.length;
    VERBS.forEach((verb, step: Upkeep) => {
      const apply = (entity: Entity, values: Value): void => {
        const slot = entities.slot(entity);
        // A join has the target that it was queued for, since an earlier command may have changed the link.
        const isStale = step === Upkeep.Join && entityToNumber(this.targets[slot]) !== values.numbers[values.at];
        if (entities.isAlive(entity) && !isStale) this.apply(step, entity, slot);
      };
      buffer.actions.push({ name: `${verb} ${link.name}`, upkeep: { link, despawns: step === Upkeep.Follow }, apply });
    });
  }

  /** The first source of a slot, in link order, or -1. */
  firstSource(target: number): number {
    return this.backlinks.has(target) ? this.lists.first[target] : End.Slot;
  }

  /** The source after this one, or -1. */
  nextSource(source: number): number {
    return this.lists.next[source];
  }

  /** Tells `hear` whenever a source is listed under a target or taken off its list, other than by a restore. */
  follow(hear: (source: number, target: Entity) => void): void {
    this.lists.followers.push(hear);
  }

  /** Whether a source is listed under a living target, as each is once its commands have been applied. */
  isListed(source: number): boolean {
    const target = this.lists.owner[source];
    return target === this.targets[source] && this.state.entities.isAlive(target);
  }

  /** Whether `source` is alive, and its link names `target`. */
  joins(source: Entity, target: Entity): boolean {
    const { entities } = this.state;
    const slot = entities.slot(source);
    return entities.isAlive(source) && this.links.has(slot) && this.targets[slot] === target;
  }

  /**
   * For a rewrite: lists a source whose link is written, last under its living target, and gives that its backlink
   * with no callback. Says whether the backlink is new. The link's own hook then finds its work done.
   */
  adopt(source: number): boolean {
    const target = this.targets[source];
    const slot = this.state.entities.slot(target);
    const isFirst = this.backlinks.attach(slot);
    if (isFirst) this.lists.reset(slot);
    this.lists.append(target, slot, source);
    this.backlinks.written(slot, isFirst);
    return isFirst;
  }

  /** The reverse of `adopt`: all that the link's `onReplace` hook would do and cause, with no callback. */
  abandon(source: number): void {
    const { lists, backlinks } = this;
    if (lists.owner[source] === NO_ENTITY) return;
    const slot = this.state.entities.slot(lists.owner[source]);
    lists.delete(slot, source);
    if (lists.first[slot] === End.Slot) backlinks.detach(slot);
    else backlinks.markChanged(slot);
  }

  /** Puts a source just ahead of one with the same target, or last for NO_ENTITY. It may leave commands waiting. */
  move(source: Entity, sibling: Entity): void {
    const { entities } = this.state;
    if (source === sibling || (sibling !== NO_ENTITY && !this.hurry(sibling)) || !this.hurry(source)) return;
    const target = entities.slot(this.targets[entities.slot(source)]);
    this.lists.move(target, entities.slot(source), sibling === NO_ENTITY ? End.Slot : entities.slot(sibling));
    this.backlinks.markChanged(target);
  }

  /** Lists a source whose join is still queued, as it can be in `commands.run`. False if its link is not to last. */
  private hurry(source: Entity): boolean {
    const { entities } = this.state;
    const slot = entities.slot(source);
    if (this.targets[slot] !== source && entities.isAlive(this.targets[slot])) this.join(source, slot);
    return this.isListed(slot);
  }

  /** The arrays, by slot, that go with the rows of the link or of the backlink. Copied with those, they restore every list. */
  arraysOf(store: Store): Int32Array[] {
    const { owner, first, last, next, previous } = this.lists;
    return store === this.links ? [owner as unknown as Int32Array, next, previous] : [first, last];
  }

  /** For a restore, which then copies those arrays: the sources `from[at]` of one word go. */
  dropSources(word: number, from: Int32Array, at: number): void {
    for (let left = from[at]; left !== 0; left &= left - 1)
      this.lists.owner[(word << 5) | (31 - Math.clz32(left & -left))] = NO_ENTITY;
  }

  validate(check: Check, rows: RowsView): void {
    validateLinks(this, this.state.entities.slotMask, check, rows);
  }

  audit(check: Check): void {
    const { links, lists } = this;
    const { capacity, topWord } = this.state.entities;
    for (let slot = 0; slot < Math.min(capacity, topWord << 5); slot++) {
      check(links.has(slot) || lists.owner[slot] === NO_ENTITY, 'only a source is listed', slot, links.definition.name);
    }
  }

  /** The link's onInsert. A target that is reserved may yet be spawned in time. */
  linkInserted(source: Entity, slot: number): void {
    const { entities } = this.state;
    const target = this.targets[slot];
    if (target === source) {
      this.refuse('SELF_LINK', source);
    } else if (entities.isAlive(target) || entities.isReserved(target)) {
      // A rewrite has listed it already.
      if (this.lists.owner[slot] !== target) this.queue(Upkeep.Join, source);
    } else {
      this.refuse('DEAD_TARGET', source);
    }
  }

  /** The link's onReplace. */
  linkLeaving(slot: number): void {
    const { entities } = this.state;
    const target = this.targets[slot];
    const targetSlot = entities.slot(target);
    if (this.overdue[slot] !== 0) this.overdue[slot] &= 1 << Upkeep.Prune;
    if (!entities.isAlive(target) || !this.backlinks.has(targetSlot)) return;
    if (this.lists.owner[slot] === target) {
      this.lists.delete(targetSlot, slot);
      this.backlinks.markChanged(targetSlot);
    }
    if (this.lists.first[targetSlot] === End.Slot) this.queue(Upkeep.Prune, target);
  }

  /** The backlink's onReplace. The list stays readable for the phases that are left. */
  backlinkLeaving(slot: number, step: Upkeep = Upkeep.Sever): void {
    this.lists.disown(slot);
    this.queueForSources(step, slot);
  }

  /** The backlink's onDespawn, with `linkedDespawn`. */
  targetDespawning(slot: number): void {
    this.queueForSources(Upkeep.Follow, slot);
  }

  private queueForSources(step: Upkeep, slot: number): void {
    const { entities } = this.state;
    const { first, next } = this.lists;
    for (let source = first[slot]; source !== End.Slot; source = next[source]) {
      this.queue(step, entities.at(source));
    }
  }

  protected queue(step: Upkeep, entity: Entity): void {
    const { buffer, entities, cascade, faults } = this.state;
    const slot = entities.slot(entity);
    try {
      const stack = buffer.open();
      if (step === Upkeep.Join) stack.pushNumber(entityToNumber(this.targets[slot]));
      buffer.close(Op.Action, this.firstAction + step, entity);
    } catch (error) {
      this.overdue[slot] |= 1 << step;
      if (cascade.overdue.includes(this.catchUp)) return;
      cascade.overdue.push(this.catchUp);
      faults.addBreach(error as EcsError);
    }
  }

  private readonly catchUp = (): void => {
    const { overdue } = this;
    const { entities } = this.state;
    for (let slot = 0; slot < entities.topWord << 5; slot++) {
      while (overdue[slot] > 0) {
        const step: Upkeep = 31 - Math.clz32(overdue[slot] & -overdue[slot]);
        overdue[slot] ^= 1 << step;
        if (entities.at(slot) !== NO_ENTITY) this.apply(step, entities.at(slot), slot);
      }
    }
  };

  protected apply(step: Upkeep, entity: Entity, slot: number): void {
    const { state } = this;
    if (step === Upkeep.Join) this.join(entity, slot);
    else if (step === Upkeep.Follow) despawn(state, entity, slot);
    else if (step === Upkeep.Sever) remove(state, entity, slot, this.linkPlan);
    else if (this.lists.first[slot] === End.Slot) remove(state, entity, slot, this.backlinkPlan);
  }

  /** Lists a source under its target and gives that its backlink, unless an earlier command has done so already. */
  private join(source: Entity, slot: number): void {
    const { state, lists, backlinks } = this;
    const target = this.targets[slot];
    if (!this.links.has(slot) || lists.owner[slot] !== NO_ENTITY) return;
    if (!state.entities.isAlive(target)) {
      this.refuse('DEAD_TARGET', source);
    } else if (this.relation.linkedDespawn && this.isAbove(source, target)) {
      this.refuse('LINK_CYCLE', source);
    } else {
      const targetSlot = state.entities.slot(target);
      const isFirst = !backlinks.has(targetSlot);
      if (isFirst) lists.reset(targetSlot);
      lists.append(target, targetSlot, slot);
      if (isFirst)
        insert(state, target, targetSlot, this.backlinkPlan, partValue(backlinks.definition.component), false);
      else backlinks.markChanged(targetSlot);
    }
  }

  /** Whether `source`, which is not listed, is an ancestor of `target`. Only an entity with sources of its own can be. */
  private isAbove(source: Entity, target: Entity): boolean {
    const { entities } = this.state;
    const slot = entities.slot(source);
    return this.backlinks.has(slot) && this.lists.rootOf(entities.slot(target)) === slot;
  }

  private refuse(code: string, source: Entity): void {
    warn(this.state, code, source, this.links.definition.component);
    this.queue(Upkeep.Sever, source);
  }
}
