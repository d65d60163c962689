import type { Core } from '../../../internal/core.js';
import type { Store } from '../../../internal/data.js';
import { EMPTY, hasBit, withRoom } from '../arrays.js';
import { Owned, requireRemade, type TableSpec } from '../protocol.js';
import { ReferenceColumn, type SentColumn, sentColumn } from './columns.js';
import { Siblings } from './siblings.js';

const NO_ROW = {};

/** One component as it was at the last scan. All its arrays but the columns' have a bit per slot. */
export class SentTable {
  readonly store: Store | null;
  readonly columns: SentColumn[];
  readonly references: ReferenceColumn[];
  /** Set for a link. */
  readonly siblings: Siblings | null;
  /** The replicated entities that have the component. */
  members: Int32Array = EMPTY;
  /** The rows that have changed alike for every peer. */
  changed: Int32Array = EMPTY;
  /** The members of the scan that is being prepared, and afterwards those of the scan before. */
  private other: Int32Array = EMPTY;
  /** Per unsent `ref`, by slot: the last value that was found fit to leave out. */
  private readonly checked: unknown[][];

  constructor(
    core: Core,
    readonly spec: TableSpec,
  ) {
    const store = spec.definition.component === Owned ? null : core.storeOf(spec.definition);
    this.store = store;
    this.columns = spec.fields.map((field) => sentColumn(field, (store as Store).columns.arrays[field.index]));
    this.checked = spec.unsent.map(() => []);
    this.references = this.columns.filter((column) => column instanceof ReferenceColumn);
    this.siblings = spec.relation && new Siblings(core.linksOf(spec.relation), this.references[0].shadow);
  }

  /** All of a scan that can fail. */
  prepare(replicated: Int32Array, words: number): void {
    this.members = withRoom(this.members, words);
    this.changed = withRoom(this.changed, words);
    this.other = withRoom(this.other, words);
    const { other, columns } = this;
    // Every entity counts as Owned, and the table is `ownerOnly`.
    const held = this.store?.words ?? replicated;
    for (let word = 0; word < words; word++) other[word] = replicated[word] & held[word];
    for (let i = 0; i < columns.length; i++) columns[i].prepare(other, words);
    this.siblings?.grow(words);
    for (let i = 0; i < this.checked.length; i++) {
      const unsent = this.spec.unsent[i];
      const { array } = (this.store as Store).columns.objects[unsent.at];
      for (let slot = 0; slot < words * 32; slot++) {
        const value = hasBit(other, slot) ? array[slot] : NO_ROW;
        if (value !== NO_ROW && (value !== this.checked[i][slot] || slot >= this.checked[i].length))
          requireRemade(unsent, value);
        this.checked[i][slot] = value;
      }
    }
  }

  scan(renewed: Int32Array, words: number): void {
    const { other: members, members: before, columns, changed } = this;
    this.members = members;
    this.other = before;
    changed.fill(0);
    for (let i = 0; i < columns.length; i++) {
      const column = columns[i];
      column.scan(members, words);
      if (!(column instanceof ReferenceColumn)) fold(column.changed, column.lanes, changed, words);
    }
    this.siblings?.scan(members, before, renewed, changed, words);
  }

  /** For a peer that has missed the last scan: adds the rows of which it can no longer be sent just the changes. */
  spoil(spoiled: Int32Array, words: number): void {
    const { changed, members, references } = this;
    for (let word = 0; word < words; word++) spoiled[word] |= changed[word] | ~members[word];
    for (let i = 0; i < references.length; i++) fold(references[i].shadow.changed, 1, spoiled, words);
  }
}

/** Adds to `rows` those that have a bit in any lane. */
function fold(byLane: Int32Array, lanes: number, rows: Int32Array, words: number): void {
  for (let word = 0, entry = 0; word < words; word++) {
    let bits = rows[word];
    for (let lane = 0; lane < lanes; lane++) bits |= byLane[entry++];
    rows[word] = bits;
  }
}
