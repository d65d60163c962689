import { allocate } from '../../core/errors.js';
import { pairTypeOf, wordsFor } from '../../internal/data.js';
import type { Frame, Subject } from './subject.js';
import { Role, type Rows, type Table } from './table.js';

const NO_STORES: readonly never[] = [];

/**
 * How the world differs from a frame, by words below `end`. It fills each table's `going`, `coming` and `differing` too.
 * Only what something will ask about is worked out: if nothing listens, not even the handles are compared.
 */
export class Difference {
  end = 0;
  /** Whether a callback may run for it. */
  isHeard = false;
  /** The entities that go, and those that come. A slot with another handle is in both. */
  readonly going: Int32Array;
  readonly coming: Int32Array;
  /** The entities that keep their handle but not their immutable rows. To a `local` component, those are others. */
  readonly unlike: Int32Array;
  private readonly among = new Int32Array(1);
  private readonly pairLinks: readonly Table[];

  constructor(private readonly subject: Subject) {
    const words = wordsFor(subject.core.capacity);
    this.going = allocate(Int32Array, words);
    this.coming = allocate(Int32Array, words);
    this.unlike = allocate(Int32Array, words);
    this.pairLinks = subject.listed.filter(({ store, links }) => links !== null && pairTypeOf(store.definition));
  }

  /** Finds the entities, the members, and the immutable rows that differ. Structure must be held still, since copiers run. */
  readonly find = (frame: Frame): void => {
    const { tables, core, locals } = this.subject;
    const { rewriter } = core;
    const hearsEntities = rewriter.isHeard(NO_STORES);
    const end = Math.max(core.entities.usedWords(), frame.handles.top);
    let isHeard = hearsEntities;
    let hasLocals = false;
    let needsHandles = false;
    for (let i = 0; i < tables.length; i++) {
      const table = tables[i];
      const { store } = table;
      table.end = Math.max(table.usedWords(end), frame.rows[table.index].members.end);
      if (table.end === 0) continue;
      isHeard ||= rewriter.hears(store);
      hasLocals ||= table.role === Role.Local;
      needsHandles ||= store.watchers.length > 0 || table.objects.length > 0;
    }
    this.end = end;
    this.isHeard = isHeard;
    this.going.fill(0, 0, end);
    this.coming.fill(0, 0, end);
    if (locals.length > 0) this.unlike.fill(0, 0, end);
    if (isHeard || hasLocals || needsHandles) this.findEntities(frame);
    for (let i = 0; i < tables.length; i++) {
      const table = tables[i];
      if (table.end === 0) continue;
      const rows = frame.rows[table.index];
      this.findMembers(table, rows);
      if (!table.identifies) continue;
      const isAsked = hasLocals || hearsEntities || rewriter.hears(table.store);
      if (isAsked || table.store.watchers.length > 0) this.findValues(table, rows, true);
      if (hasLocals) this.addUnlike(table);
    }
  };

  private findEntities(frame: Frame): void {
    const { going, coming, end, pairLinks } = this;
    this.subject.handles.compare(frame.handles, end, going, coming);
    for (let i = 0; i < pairLinks.length; i++) if (pairLinks[i].end > 0) this.findOtherPairs(pairLinks[i], frame);
  }

  /** A pair's ends never change while it lives, so a handle that has been issued again with other ends is another entity. */
  private findOtherPairs(table: Table, frame: Frame): void {
    const { going, coming } = this;
    const rows = frame.rows[table.index];
    this.findMembers(table, rows);
    this.findValues(table, rows, true);
    for (let word = 0; word < table.end; word++) {
      const other = (table.going[word] | table.coming[word] | table.differing[word]) & ~(going[word] | coming[word]);
      going[word] |= other;
      coming[word] |= other;
    }
  }

  private findMembers(table: Table, { members }: Rows): void {
    const { store, going, coming, differing, end } = table;
    const now = store.words;
    const { words, end: kept } = members;
    let flipped = 0;
    for (let word = 0, other = this.going; word < end; word++) {
      const present = now[word];
      const then = word < kept ? words[word] : 0;
      const staying = present & then & ~other[word];
      going[word] = present ^ staying;
      coming[word] = then ^ staying;
      flipped |= present ^ then;
    }
    differing.fill(0, 0, end);
    table.hasFlips = flipped !== 0;
  }

  /** Fills `differing`. With `withCopiers` false, refs are compared as the objects that they are. */
  findValues(table: Table, rows: Rows, withCopiers: boolean): void {
    const { differing, objects } = table;
    const { members } = rows;
    this.compareColumns(table, rows, 0, table.fieldNames.length, differing);
    for (let i = 0; i < objects.length; i++) {
      const { array, copier } = objects[i];
      for (let word = 0; word < members.end; word++) {
        for (let left = members.words[word] & ~table.coming[word] & ~differing[word]; left !== 0; left &= left - 1) {
          const slot = (word << 5) | (31 - Math.clz32(left & -left));
          const row = members.rowOf(slot);
          const isSame =
            withCopiers && copier !== null
              ? copier.matches(rows.copies[i][row], array[slot])
              : Object.is(rows.objects[i][row], array[slot]);
          if (!isSame) differing[word] |= left & -left;
        }
      }
    }
  }

  /** Fills a link's `moved`. */
  findMoves(table: Table, rows: Rows): void {
    table.moved.fill(0, 0, table.end);
    this.compareColumns(table, rows, table.fieldNames.length, table.columns.length, table.moved);
  }

  private compareColumns(table: Table, { members, blocks }: Rows, from: number, to: number, into: Int32Array): void {
    const { among } = this;
    for (let i = from; i < to; i++) {
      for (let word = 0; word < members.end; word++) {
        among[0] = members.words[word] & ~table.coming[word];
        if (among[0] !== 0) table.columns[i].compare(word, among, members.blockOf[word], blocks[i], into);
      }
    }
  }

  private addUnlike({ going, coming, differing, end }: Table): void {
    for (let word = 0; word < end; word++) {
      this.unlike[word] |= (going[word] | coming[word] | differing[word]) & ~(this.going[word] | this.coming[word]);
    }
  }
}
