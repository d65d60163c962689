import { partValue } from '../../core/schema/value.js';
import type { Core } from '../../internal/core.js';
import { attachWord, detachWord, type Store } from '../../internal/data.js';
import type { Difference } from './difference.js';
import type { Frame, Subject } from './subject.js';
import { Role, type Rows, type Table } from './table.js';

// The part of a restore that changes entities. It fires nothing, and nothing here can be refused. Watchers hear of
// every row that goes while all is still old, and of the others once all is new.

const WORD = /* @__PURE__ */ new Int32Array(1);

/**
 * Makes the entities those of `frame`, from which `difference` has been found. With `asShown` the frame was saved so,
 * and every object and local row is put back as it was. Structure must be held still, since copiers run.
 */
export function writeEntities(subject: Subject, difference: Difference, frame: Frame, asShown: boolean): void {
  const { tables } = subject;
  for (let i = 0; i < tables.length; i++) {
    const table = tables[i];
    if (table.end === 0) continue;
    const rows = frame.rows[table.index];
    const isCopied = asShown ? table.role !== Role.Unlisted : table.role === Role.Simulated;
    if (isCopied && !table.identifies && table.store.watchers.length > 0) difference.findValues(table, rows, !asShown);
    if (table.links !== null && table.links.backlinks.watchers.length > 0) difference.findMoves(table, rows);
  }
  for (let i = 0; i < tables.length; i++) if (tables[i].end > 0) detach(tables[i]);

  subject.handles.restore(frame.handles);
  for (let i = 0; i < tables.length; i++) {
    const table = tables[i];
    if (table.end === 0 || table.role === Role.Unlisted) continue;
    const { store, coming, end } = table;
    const hasVacancies = table.hasFlips || store.watchers.length > 0 || table.objects.length > 0;
    for (let word = 0; hasVacancies && word < end; word++) {
      if ((coming[word] & ~store.words[word]) !== 0) attachWord(store, word, coming, word);
    }
    if (table.role === Role.Local && !asShown) writeDefaults(subject, difference, table);
    else table.restoreNumbers(frame.rows[i]);
  }
  for (let i = 0; i < tables.length; i++) {
    const table = tables[i];
    if (table.end === 0 || table.role === Role.Unlisted || (table.role === Role.Local && !asShown)) continue;
    for (let k = 0; k < table.objects.length; k++) writeObjects(subject, table, frame.rows[i], k, !asShown);
  }
  for (let i = 0; i < tables.length; i++) if (tables[i].end > 0) tellWatchers(subject, tables[i]);
}

function detach({ store, going, coming, links, end, objects, hasFlips }: Table): void {
  // A row that comes back under another handle needs to leave first only if something would notice.
  const skipped = store.watchers.length > 0 || objects.length > 0 ? 0 : -1;
  if (skipped !== 0 && !hasFlips) return;
  for (let word = 0; word < end; word++) {
    WORD[0] = going[word] & ~(coming[word] & skipped);
    if (WORD[0] === 0) continue;
    links?.dropSources(word, WORD, 0);
    detachWord(store, word, WORD, 0);
  }
}

/** For the local rows that come, and for those of entities that are no longer the same. */
function writeDefaults({ core }: Subject, { unlike }: Difference, { store, coming, differing, end }: Table): void {
  const { numbers, at, objects } = partValue(store.definition.component);
  for (let word = 0; word < end; word++) {
    if (!store.isHeld) differing[word] = unlike[word] & store.words[word] & ~coming[word];
    for (let left = coming[word] | differing[word]; left !== 0; left &= left - 1) {
      const slot = (word << 5) | (31 - Math.clz32(left & -left));
      store.columns.writeNumbers(slot, numbers, at);
      store.columns.writeObjects(slot, objects, 0);
      if (!store.isHeld) createRefs(core, store, slot);
    }
  }
}

/** Fills the undefined refs of a row that have a `create`. What that throws is kept as a fault. */
export function createRefs(core: Core, { columns: { objects }, definition }: Store, slot: number): void {
  for (let k = 0; k < objects.length; k++) {
    const { create, array } = objects[k];
    try {
      if (create !== undefined && array[slot] === undefined) array[slot] = create();
    } catch (error) {
      core.addFault(error, `\`create\` of ${definition.name}`, core.entities.at(slot));
    }
  }
}

function writeObjects({ core }: Subject, table: Table, rows: Rows, index: number, withCopiers: boolean): void {
  const { name, array, copier } = table.objects[index];
  const { members } = rows;
  const { columns } = table.store;
  for (let word = 0; word < members.end; word++) {
    for (let left = members.words[word]; left !== 0; left &= left - 1) {
      const slot = (word << 5) | (31 - Math.clz32(left & -left));
      const row = members.rowOf(slot);
      let value = slot < array.length ? array[slot] : undefined;
      try {
        if (copier === null || !withCopiers) value = rows.objects[index][row];
        else value = copier.restore(rows.copies[index][row], value, table.identifies);
      } catch (error) {
        core.addFault(error, `copier of ${table.name}.${name}`, core.entities.at(slot));
      }
      columns.writeObject(index, slot, value);
    }
  }
}

function tellWatchers({ core }: Subject, { store, coming, differing, moved, links, end }: Table): void {
  for (let word = 0; store.watchers.length > 0 && word < end; word++) {
    if (coming[word] !== 0) store.writtenWord(word, coming, word, true);
    if (differing[word] !== 0) store.writtenWord(word, differing, word, false);
  }
  // Any change to a list that is left gives one of its sources another place, or brings a new one.
  for (let word = 0; links !== null && links.backlinks.watchers.length > 0 && word < end; word++) {
    for (let left = coming[word] | moved[word]; left !== 0; left &= left - 1) {
      links.backlinks.markChanged(core.entities.slot(links.targets[(word << 5) | (31 - Math.clz32(left & -left))]));
    }
  }
}
