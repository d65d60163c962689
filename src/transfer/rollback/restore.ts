import { allocate } from '../../core/errors.js';
import { Change, type Rewrite, type Rewriter, wordsFor } from '../../internal/data.js';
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

  /** The world must be at rest. Faults are kept, for the caller to report. */
  run(frame: Frame): void {
    const { control, observers } = this.subject;
    this.subject.findUnlisted();
    this.frame = frame;
    control.deferFaults();
    try {
      this.subject.core.traced('restore', this.rewrite);
    } finally {
      control.resumeFaults();
    }
    if (control.hasDroppedSpawns) this.subject.writeHandles(frame.handles);
    observers.reorder();
  }

  leave(rewriter: Rewriter): void {
    const { difference, subject } = this;
    subject.control.lock();
    difference.find(this.frame as Frame);
    subject.control.unlock();
    if (difference.isHeard) this.announce(rewriter, true);
  }

  write(): void {
    const { subject, difference } = this;
    const { control, observers, resources } = subject;
    const frame = this.frame as Frame;
    observers.leave(frame.observers);
    if (subject.locals.length > 0 && !subject.hooks.isHeld) observers.endLocal(difference.unlike, difference.end);
    control.orphan(difference.going, difference.end);
    control.lock();
    writeEntities(subject, difference, frame, false);
    for (let i = 0; i < resources.length; i++) resources[i].restore(frame.resources[i]);
    control.unlock();
    frame.app.restore();
    observers.arrive(frame.observers);
  }

  arrive(rewriter: Rewriter): void {
    if (this.difference.isHeard) this.announce(rewriter, false);
  }

  private announce(rewriter: Rewriter, isLeaving: boolean): void {
    const { touched, sole, subject } = this;
    const { unlike, end } = this.difference;
    const rebuilds = subject.locals.length > 0 && !subject.hooks.isHeld;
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
      subject.control.fireAlone(this.heard[sole[word]].store, isLeaving, touched, word, next);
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
        this.noteChanges(rewriter, slot);
        if (isLeaving) rewriter.fireLeaving(slot);
        else rewriter.fireArriving(slot);
        if (!isLeaving && isRebuilt) this.rebuildLocals(slot, false);
      }
      this.subject.control.dropSpawns();
    }
  }

  /** Fills `heard`, `touched` and `sole`, for the entities that exist on this side. */
  private findHeard(isLeaving: boolean): void {
    const { touched, sole, difference } = this;
    const { tables, control } = this.subject;
    const here = isLeaving ? difference.going : difference.coming;
    const there = isLeaving ? difference.coming : difference.going;
    control.writeHeardEntities(here, difference.end, touched);
    sole.fill(-1, 0, difference.end);
    this.heardCount = 0;
    for (let i = 0; i < tables.length; i++) {
      const table = tables[i];
      if (table.end === 0 || !control.isHeard(table.store)) continue;
      const { going, coming, differing, end } = table;
      const own = isLeaving ? going : coming;
      const replaces = table.identifies ? -1 : 0;
      const alone = control.canFireAlone(table.store) ? this.heardCount : -1;
      this.heard[this.heardCount++] = table;
      for (let word = 0; word < end; word++) {
        const changed = going[word] | coming[word] | (differing[word] & replaces);
        const living = changed & ~(here[word] | there[word]);
        if ((living | own[word]) === 0) continue;
        sole[word] = (touched[word] | living) === 0 ? alone : -1;
        touched[word] |= living | own[word];
      }
    }
  }

  private noteChanges(rewriter: Rewriter, slot: number): void {
    const word = slot >> 5;
    for (let i = 0; i < this.heardCount; i++) {
      const { store, going, coming, differing, identifies, end } = this.heard[i];
      if (word >= end) continue;
      if ((going[word] & (1 << slot)) !== 0) rewriter.note(store, Change.Removed);
      else if ((coming[word] & (1 << slot)) !== 0) rewriter.note(store, Change.Added);
      else if (identifies && (differing[word] & (1 << slot)) !== 0) rewriter.note(store, Change.Replaced);
    }
  }

  /** The hooks of the local components that an entity keeps, although it is no longer the same. */
  private rebuildLocals(slot: number, isLeaving: boolean): void {
    const { hooks } = this.subject;
    for (let i = 0; i < this.heardCount; i++) {
      const { store, role, going, coming } = this.heard[i];
      if (role !== Role.Local || !store.has(slot)) continue;
      if (((going[slot >> 5] | coming[slot >> 5]) & (1 << slot)) === 0) hooks.note(store);
    }
    if (isLeaving) hooks.fireLeaving(slot, false);
    else hooks.fireArriving(slot);
  }
}
