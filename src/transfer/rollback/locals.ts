import { allocate } from '../../core/errors.js';
import { Steps } from '../../core/schema/order.js';
import { Change, type Rewrite, wordsFor } from '../../internal/data.js';
import { holdBack } from '../../internal/seams.js';
import type { Difference } from './difference.js';
import { Frame, type Subject } from './subject.js';
import type { Table } from './table.js';
import { createRefs, writeEntities } from './write.js';

/**
 * Keeps `local` components out of a replay. `hold` copies what is shown, and `settle` runs their hooks and `create` for
 * the net difference. If something that was shown has gone, the entities are put back as shown for its leaving hooks,
 * which thus see the world that they would see in any despawn.
 */
export class Locals implements Rewrite {
  readonly isRestore = true;
  readonly shown: Frame;
  private readonly present: Frame;
  /** Per local component: the shown rows that end, and the present rows that are new. */
  private readonly ended: Int32Array[];
  private readonly begun: Int32Array[];
  /** The shown entities that have gone, and those that are no longer the same. */
  private readonly dead: Int32Array;
  private readonly renewed: Int32Array;
  private end = 0;
  private isAway = false;

  constructor(
    private readonly subject: Subject,
    private readonly difference: Difference,
  ) {
    const words = (): Int32Array => allocate(Int32Array, wordsFor(subject.core.capacity));
    this.shown = new Frame(subject);
    this.present = new Frame(subject);
    this.ended = subject.locals.map(words);
    this.begun = subject.locals.map(words);
    this.dead = words();
    this.renewed = words();
  }

  private readonly rewrite = (): void => this.subject.core.rewriter.run(this);

  /** If it throws, nothing is held. */
  hold(): void {
    this.subject.core.holdStill(this.subject.saveEntities, this.shown);
    this.holdBack(true);
  }

  private holdBack(isHeld: boolean): void {
    const { core, locals } = this.subject;
    for (let i = 0; i < locals.length; i++) holdBack(core, locals[i].store, isHeld);
  }

  /** The world must be at rest, and hold nothing unlisted. The caller defers faults. */
  settle(): void {
    const { core, saveEntities } = this.subject;
    this.holdBack(false);
    this.isAway = this.compare();
    if (this.isAway) core.holdStill(saveEntities, this.present);
    core.traced('replay', this.rewrite);
  }

  /** Says whether a row ends that has a hook. */
  private compare(): boolean {
    const { difference, dead, renewed, shown } = this;
    const { locals, core } = this.subject;
    core.holdStill(difference.find, shown);
    const { end, unlike } = difference;
    let isHeard = false;
    this.end = end;
    for (let word = 0; word < end; word++) {
      dead[word] = difference.coming[word];
      renewed[word] = dead[word] | unlike[word];
    }
    for (let i = 0; i < locals.length; i++) {
      const { store, index } = locals[i];
      const { members } = shown.rows[index];
      for (let word = 0; word < end; word++) {
        const then = word < members.end ? members.words[word] : 0;
        const kept = then & store.words[word] & ~renewed[word];
        this.ended[i][word] = then ^ kept;
        this.begun[i][word] = store.words[word] ^ kept;
        if (then !== kept && core.rewriter.hears(store)) isHeard = true;
        for (let left = then & this.begun[i][word]; left !== 0; left &= left - 1) {
          this.forgetCreated(locals[i], (word << 5) | (31 - Math.clz32(left & -left)));
        }
      }
    }
    return isHeard;
  }

  /** A row that ends and begins again without the replay having written it still has the objects that are to go. */
  private forgetCreated({ store, index }: Table, slot: number): void {
    const { members, objects } = this.shown.rows[index];
    for (let k = 0; k < objects.length; k++) {
      const { array, create } = store.columns.objects[k];
      if (create !== undefined && array[slot] === objects[k][members.rowOf(slot)]) array[slot] = undefined;
    }
  }

  leave(): void {
    if (!this.isAway) return;
    const { locals, core } = this.subject;
    core.holdStill(this.goTo, this.shown);
    this.fire(this.ended, true);
    // A hook may have written the rows of others, as one that keeps instances packed does.
    for (let i = 0; i < locals.length; i++) locals[i].saveRows(this.shown.rows[locals[i].index], false);
  }

  write(): void {
    this.subject.core.holdStill(this.writeRows);
  }

  private readonly writeRows = (): void => {
    const { locals, core } = this.subject;
    if (this.isAway) this.goTo(this.present);
    this.subject.observers.dropLocals(this.renewed);
    for (let i = 0; i < locals.length; i++) {
      const table = locals[i];
      const { store } = table;
      const begun = this.begun[i];
      const rows = this.shown.rows[table.index];
      for (let word = 0; word < this.end; word++) {
        for (let left = store.words[word]; left !== 0; left &= left - 1) {
          const slot = (word << 5) | (31 - Math.clz32(left & -left));
          if ((begun[word] & left & -left) === 0) table.restoreRow(rows, slot);
          else createRefs(core, store, slot);
        }
        if (begun[word] !== 0) store.writtenWord(word, begun, word, true);
      }
    }
  };

  arrive(): void {
    this.fire(this.begun, false);
  }

  private readonly goTo = (frame: Frame): void => {
    this.difference.find(frame);
    writeEntities(this.subject, this.difference, frame, true);
  };

  private fire(rows: readonly Int32Array[], isLeaving: boolean): void {
    const { locals } = this.subject;
    const { rewriter } = this.subject.core;
    for (let word = 0; word < this.end; word++) {
      let left = 0;
      for (let i = 0; i < rows.length; i++) left |= rows[i][word];
      for (; left !== 0; left &= left - 1) {
        const bit = left & -left;
        const slot = (word << 5) | (31 - Math.clz32(bit));
        for (let i = 0; i < rows.length; i++)
          if ((rows[i][word] & bit) !== 0) rewriter.note(locals[i].store, isLeaving ? Change.Removed : Change.Added);
        const leaving = this.dead[word] & bit ? Steps.Death : Steps.Departure;
        rewriter.fireNoted(slot, (isLeaving ? leaving : Steps.Arrival) & Steps.Hooks);
      }
    }
  }
}
