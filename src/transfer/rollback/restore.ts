import type { Entity } from '../../core/api/entity.js';
import { allocate } from '../../core/errors.js';
import { Steps } from '../../core/schema/order.js';
import { Change, type Keeper, type Rewrite, type Rewriter, type Store, wordsFor } from '../../internal/data.js';
import type { Difference } from './difference.js';
import type { Frame, Subject } from './subject.js';
import { Role, type Table } from './table.js';
import { writeEntities } from './write.js';

/** Makes the world that of a checkpoint. Callbacks run entity by entity, in slot order, for what differs and no more. */
export class Restore implements Rewrite {
  readonly isRestore = true;
  private frame: Frame | null = null;
  private readonly rewriter: Rewriter;
  /** The first `heardCount` are the tables that have a listener. */
  private readonly heard: Table[] = [];
  private heardCount = 0;
  private readonly copiedAgain: Table[] = [];
  /** The slots that have a row in one of those that differs. */
  private readonly touched: Int32Array;
  /** Per word: the index in `heard` of the one table that hears all of those, which are whole entities. Else below 0. */
  private readonly sole: Int32Array;

  constructor(
    private readonly subject: Subject,
    private readonly difference: Difference,
  ) {
    this.rewriter = subject.core.rewriter;
    this.touched = allocate(Int32Array, wordsFor(subject.core.capacity));
    this.sole = allocate(Int32Array, this.touched.length);
  }

  private readonly rewrite = (): void => this.rewriter.run(this);

  /** The world must be at rest. The caller defers faults. */
  run(frame: Frame): void {
    const { core, observers } = this.subject;
    this.subject.findUnlisted();
    this.frame = frame;
    core.traced('restore', this.rewrite);
    // Hooks may have attached observers that the checkpoint lacks, or asked for another state.
    if (this.difference.isHeard) frame.owners.restore();
    else observers.restore(frame.owners.of(observers));
    this.frame = null;
  }

  leave(rewriter: Rewriter): void {
    const { core, observers } = this.subject;
    const frame = this.frame as Frame;
    // What the leaving callbacks write is copied over anyway.
    rewriter.keeper.close();
    core.holdStill(this.difference.find, frame);
    if (!this.difference.isHeard) return;
    observers.eachReleased(frame.owners.of(observers), this.renewRow);
    this.announce(rewriter, true);
  }

  /** Makes a row that is on both sides leave and arrive. */
  private readonly renewRow = (store: Store, entity: Entity): void => {
    const { core, listed } = this.subject;
    const frame = this.frame as Frame;
    const slot = core.entities.slot(entity);
    const table = listed[this.subject.indexOf(store)];
    if (table?.role !== Role.Simulated || frame.at(slot) !== entity || !frame.has(store, slot) || !store.has(slot))
      return;
    table.going[slot >> 5] |= 1 << slot;
    table.coming[slot >> 5] |= 1 << slot;
  };

  write(): void {
    this.subject.core.holdStill(this.writeAll, this.frame as Frame);
  }

  private readonly writeAll = (frame: Frame): void => {
    const { subject, difference } = this;
    const { observers } = subject;
    writeEntities(subject, difference, frame, false);
    this.restoreResources();
    if (this.rebuilds) observers.dropLocals(difference.unlike);
    if (this.rebuilds) observers.dropLocals(difference.going);
    frame.owners.restore();
  };

  /** Whether local components follow at once, and not at the end of a replay. */
  private get rebuilds(): boolean {
    return this.subject.locals.length > 0 && !this.subject.simulation.replaying;
  }

  arrive(rewriter: Rewriter): void {
    if (this.difference.isHeard) this.announce(rewriter, false);
  }

  /** The keeper takes what needs a look at each row. The rest is quicker to copy from the checkpoint once more. */
  keep(keeper: Keeper): void {
    const { listed } = this.subject;
    for (let i = 0; i < listed.length; i++) {
      const table = listed[i];
      const { store, role, end, objects } = table;
      if (role !== Role.Simulated || end === 0 || !store.definition.mutable) continue;
      const isPlain = !this.rewriter.hears(store) && store.watchers.length === 0 && objects.length === 0;
      if (isPlain) this.copiedAgain.push(table);
      else keeper.rows(store, store.words);
    }
    keeper.afterwards(this.copyAgain);
  }

  private readonly copyAgain = (): void => {
    const { rows } = this.frame as Frame;
    for (let table = this.copiedAgain.pop(); table; table = this.copiedAgain.pop())
      table.restoreNumbers(rows[table.index]);
    this.restoreResources();
  };

  private restoreResources(): void {
    const { resources } = this.subject;
    for (let i = 0; i < resources.length; i++) resources[i].restore((this.frame as Frame).resources[i]);
  }

  private announce(rewriter: Rewriter, isLeaving: boolean): void {
    const { touched, sole, rebuilds } = this;
    const { unlike, end } = this.difference;
    this.findHeard(isLeaving);
    for (let word = 0; rebuilds && word < end; word++) {
      if (unlike[word] !== 0) sole[word] = -1;
      touched[word] |= unlike[word];
    }
    for (let word = 0, next = 1; word < end; word = next++) {
      if (sole[word] < 0) {
        if (touched[word] !== 0) this.announceWord(rewriter, isLeaving, word, rebuilds);
        continue;
      }
      while (next < end && (sole[next] === sole[word] || touched[next] === 0)) next++;
      rewriter.fireWords(this.heard[sole[word]].store, isLeaving, touched, word, next);
    }
  }

  private announceWord(rewriter: Rewriter, isLeaving: boolean, word: number, rebuilds: boolean): void {
    const { going, coming, unlike } = this.difference;
    for (let left = this.touched[word]; left !== 0; left &= left - 1) {
      const slot = (word << 5) | (31 - Math.clz32(left & -left));
      const isWhole = ((isLeaving ? going : coming)[word] & (1 << slot)) !== 0;
      const isRebuilt = rebuilds && (unlike[word] & (1 << slot)) !== 0;
      if (isWhole) {
        if (isLeaving) rewriter.fireDespawn(slot);
        else rewriter.fireSpawn(slot);
      } else {
        if (isLeaving && isRebuilt) this.rebuildLocals(slot, true);
        this.noteChanges(rewriter, slot, isLeaving);
        if (isLeaving) rewriter.fireLeaving(slot);
        else rewriter.fireArriving(slot);
        if (!isLeaving && isRebuilt) this.rebuildLocals(slot, false);
      }
    }
  }

  /** Fills `heard`, `touched` and `sole`, for the entities that exist on this side. */
  private findHeard(isLeaving: boolean): void {
    const { touched, sole, difference } = this;
    const { tables } = this.subject;
    const here = isLeaving ? difference.going : difference.coming;
    const there = isLeaving ? difference.coming : difference.going;
    this.rewriter.findHeard(here, difference.end, touched);
    sole.fill(-1, 0, difference.end);
    this.heardCount = 0;
    for (let i = 0; i < tables.length; i++) {
      const table = tables[i];
      if (table.end === 0 || !this.rewriter.hears(table.store)) continue;
      const { going, coming, differing, end } = table;
      const own = isLeaving ? going : coming;
      const replaces = table.identifies ? -1 : 0;
      const alone = this.heardCount;
      this.heard[this.heardCount++] = table;
      for (let word = 0; word < end; word++) {
        const changed = going[word] | coming[word] | (differing[word] & replaces);
        if (changed === 0) continue;
        const living = changed & ~(here[word] | there[word]);
        if ((living | own[word]) === 0) continue;
        sole[word] = (touched[word] | living) === 0 ? alone : -1;
        touched[word] |= living | own[word];
      }
    }
  }

  private noteChanges(rewriter: Rewriter, slot: number, isLeaving: boolean): void {
    const word = slot >> 5;
    for (let i = 0; i < this.heardCount; i++) {
      const { store, going, coming, differing, identifies, end } = this.heard[i];
      if (word >= end) continue;
      const comes = (coming[word] & (1 << slot)) !== 0;
      if ((going[word] & (1 << slot)) !== 0 && (isLeaving || !comes)) rewriter.note(store, Change.Removed);
      else if (comes) rewriter.note(store, Change.Added);
      else if (identifies && (differing[word] & (1 << slot)) !== 0) rewriter.note(store, Change.Replaced);
    }
  }

  /** The hooks of the local components that an entity keeps, although it is no longer the same. */
  private rebuildLocals(slot: number, isLeaving: boolean): void {
    for (let i = 0; i < this.heardCount; i++) {
      const { store, role, going, coming } = this.heard[i];
      if (role !== Role.Local || !store.has(slot)) continue;
      if (((going[slot >> 5] | coming[slot >> 5]) & (1 << slot)) === 0)
        this.rewriter.note(store, isLeaving ? Change.Removed : Change.Added);
    }
    this.rewriter.fireNoted(slot, (isLeaving ? Steps.Departure : Steps.Arrival) & Steps.Hooks);
  }
}
