import { entityToNumber, NO_ENTITY } from '../../../core/schema/entity.js';
import { Change, CycleFinder, type Links, type Relation, type Rewriter } from '../../../internal/data.js';
import { EMPTY, IntList, withRoom } from '../arrays.js';
import { throwBadPacket } from '../errors.js';
import { Section } from '../format.js';
import type { TableSpec } from '../protocol.js';
import { Fate } from './replicas.js';
import type { Stage } from './stage.js';
import { StagedTable } from './table.js';

const enum Target {
  /** The client lacks it. */
  Missing = -1,
  Unchanged = -2,
}

/** What a packet does to one link. Unlike other tables, it has no `added` or `changed` until `plan`. */
export class StagedLinks extends StagedTable {
  /** The sources whose links the packet gives, in its order. */
  readonly sources = new IntList();
  readonly links: Links;
  /** By source: its new `Target` + 2, so that 0 is `Unchanged`. */
  private targets: Int32Array = EMPTY;
  /** Two per move: a source, and the sibling that it goes before or -1. */
  private readonly moves = new IntList();
  /** The targets that lose a source. */
  private readonly bereft = new IntList();
  private readonly cycles = new CycleFinder();

  constructor(stage: Stage, spec: TableSpec) {
    super(stage, spec);
    this.links = stage.core.linksOf(spec.relation as Relation);
  }

  /** The local slot of the target that the packet gives a source, or a negative `Target`. */
  targetOf(source: number): number {
    return source < this.targets.length ? this.targets[source] - 2 : Target.Unchanged;
  }

  /** Whether the packet gives a source this link, to a target that the client has or not. */
  gives(source: number): boolean {
    return this.targetOf(source) !== Target.Unchanged;
  }

  /** The slot of the target that a source has in the world, or -1. */
  presentTarget(source: number): number {
    return this.store.has(source) ? this.stage.core.entities.slot(this.links.targets[source]) : -1;
  }

  override read(sections: number): void {
    this.targets = withRoom(this.targets, this.stage.room);
    super.read(sections);
    if (sections & Section.Order) this.readOrder();
  }

  protected override readWhole({ items, count }: IntList): void {
    for (let k = 0; k < count; k++) {
      const target = this.stage.readName();
      if (items[k] < 0) continue;
      if (target === items[k]) throwBadPacket(`a ${this.spec.definition.name} link joins an entity to itself`);
      this.sources.push(items[k]);
      this.targets[items[k]] = target + 2;
    }
  }

  private readOrder(): void {
    const { stage, moves } = this;
    const { reader } = stage;
    for (let length = reader.varint(); length > 0; length = reader.varint()) {
      for (let k = 0, before = stage.readName(); k < length; k++) {
        const source = stage.replicas.find(reader.varint());
        if (source < 0) continue;
        moves.push(source);
        moves.push(before);
        before = source;
      }
    }
  }

  override plan(): void {
    const { sources, added, changed, removed, stage } = this;
    const { fates } = stage.replicas;
    const { backlinks, relation } = this.links;
    for (let k = 0; k < sources.count; k++) {
      const source = sources.items[k];
      const target = this.targetOf(source);
      const present = this.presentTarget(source);
      if (target < 0 || fates[target] === Fate.Cancelled || fates[source] === Fate.Cancelled) {
        this.targets[source] = Target.Missing + 2;
        if (present >= 0) removed.push(source);
      } else if (target !== present) {
        (present < 0 ? added : changed).push(source);
        const getsBacklink = !stage.replicas.isArriving(target) && !backlinks.has(target);
        if (getsBacklink && !stage.changes.has(target, backlinks)) stage.changes.add(target, backlinks, Change.Added);
      }
    }
    for (let k = 0; k < removed.count; k++) this.targets[removed.items[k]] = Target.Missing + 2;
    const mayLoop = relation.linkedDespawn && added.count + changed.count > 0;
    if (mayLoop && this.cycles.finds(sources.items, sources.count, stage.room, this.above)) {
      throwBadPacket(`its ${this.spec.definition.name} links would form a cycle`);
    }
    this.listBereft(removed);
    this.listBereft(changed);
    this.listBereft(stage.going);
    super.plan();
  }

  private listBereft({ items, count }: IntList): void {
    for (let k = 0; k < count; k++) if (this.store.has(items[k])) this.bereft.push(this.presentTarget(items[k]));
  }

  /** The target that a source will have, or -1. */
  private readonly above = (source: number): number => {
    const target = this.targetOf(source);
    if (target !== Target.Unchanged) return target;
    return this.stage.replicas.fates[source] >= Fate.Cancelled ? -1 : this.presentTarget(source);
  };

  override write(): void {
    const { store, sources, links, moves, stage } = this;
    const column = store.columns.arrays[0];
    for (let k = 0; k < sources.count; k++) {
      const source = sources.items[k];
      const target = this.targetOf(source);
      if (target < 0) continue;
      const handle = stage.replicas.localAt(target);
      const isNew = store.attach(source);
      if (isNew || entityToNumber(links.targets[source]) !== handle) {
        column[source] = handle;
        store.written(source, isNew);
        links.adopt(source);
      } else if (stage.replicas.fates[source] === Fate.Kept) this.move(source, -1);
    }
    for (let k = 0; k < moves.count; k += 2) this.move(moves.items[k], moves.items[k + 1]);
  }

  /** A source goes last if the sibling is none. */
  private move(source: number, before: number): void {
    const { store, links } = this;
    const { entities } = this.stage.core;
    if (!store.has(source) || !links.isListed(source)) return;
    const isSibling = before >= 0 && links.joins(entities.at(before), links.targets[source]) && links.isListed(before);
    links.move(entities.at(source), isSibling ? entities.at(before) : NO_ENTITY);
  }

  /** Takes the backlink off each target that is left with no source, as part of the packet. */
  prune(rewriter: Rewriter): void {
    const { links, bereft } = this;
    for (let k = 0; k < bereft.count; k++) {
      const target = bereft.items[k];
      if (!links.backlinks.has(target) || links.firstSource(target) >= 0) continue;
      rewriter.note(links.backlinks, Change.Removed);
      rewriter.fireLeaving(target);
      links.backlinks.detach(target);
      rewriter.note(links.backlinks, Change.Removed);
      rewriter.fireArriving(target);
    }
  }

  override clear(): void {
    const { sources, removed, targets } = this;
    for (let k = 0; k < sources.count; k++) targets[sources.items[k]] = 0;
    for (let k = 0; k < removed.count; k++) targets[removed.items[k]] = 0;
    sources.count = this.moves.count = this.bereft.count = 0;
    super.clear();
  }
}
