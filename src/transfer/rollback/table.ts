import { allocate } from '../../core/errors.js';
import type { Core } from '../../internal/core.js';
import {
  isBacklink,
  isLink,
  type Links,
  type NumberArray,
  relationOf,
  type Store,
  wordsFor,
} from '../../internal/data.js';
import type { ByOwner } from '../shared/options.js';
import { Blocks, Members, NumberColumn } from './blocks.js';
import { type CopierDefinition, plainCopier } from './copier.js';

/** How a timeline treats a component. */
export const enum Role {
  Simulated,
  /** Only its members are simulated. */
  Local,
  /** No checkpoint has it, so a restore takes it off. */
  Unlisted,
}

/** A `str` or `ref` field. */
interface ObjectField {
  readonly name: string;
  readonly array: unknown[];
  readonly isString: boolean;
  readonly copier: CopierDefinition | null;
}

/** One component in one checkpoint. */
export class Rows {
  readonly members = new Members();
  /** In the order of the table's `columns`. */
  readonly blocks: Blocks[];
  /** Per object field, by row: the objects themselves, and what a copier made of each. */
  readonly objects: unknown[][];
  readonly copies: unknown[][];

  constructor({ columns, objects }: Table) {
    this.blocks = columns.map(() => new Blocks());
    this.objects = objects.map(() => []);
    this.copies = objects.map(() => []);
  }
}

/** One component of the world, as a timeline copies and compares it. */
export class Table {
  readonly name: string;
  /** The number fields, and then the arrays in which a link or a backlink keeps its lists. */
  readonly columns: NumberColumn[] = [];
  /** The names of the columns that are fields. */
  readonly fieldNames: string[] = [];
  readonly objects: ObjectField[] = [];
  /** Set for a link. */
  readonly links: Links | null = null;
  /** Whether its rows say which entity this is, as those of an immutable component do. */
  readonly identifies: boolean;

  // What the last `Difference` found, by words: the rows that go, those that come, and those whose values differ.
  readonly going: Int32Array;
  readonly coming: Int32Array;
  readonly differing: Int32Array;
  /** For a link: the sources that have another place in a list. */
  readonly moved: Int32Array;
  /** From this word on, neither side has a member, and those four mean nothing. */
  end = 0;
  /** Whether the two sides' members are in different slots. */
  hasFlips = false;
  /** What `usedWords` last found, and the position of the store's journal then. */
  private used = 0;
  private position = -1;

  constructor(
    core: Core,
    readonly store: Store,
    readonly role: Role,
    /** Its place in a frame's `rows`. */
    readonly index: number,
    copiers: ByOwner<CopierDefinition> | null,
  ) {
    const { definition, columns } = store;
    const relation = relationOf(definition);
    this.name = definition.name;
    this.identifies = !definition.mutable && role !== Role.Local && !isBacklink(definition);
    definition.fields.forEach(({ name, type: { isObject, isRef, stride, create } }, i) => {
      if (isObject) {
        const given = copiers?.find(definition, name) ?? null;
        const needsOne = given === null && isRef && definition.mutable && role === Role.Simulated;
        const copier = needsOne ? plainCopier(definition, name, create) : given;
        this.objects.push({ name, array: columns.arrays[i] as unknown[], isString: !isRef, copier });
      } else {
        this.columns.push(new NumberColumn(columns.arrays[i] as NumberArray, stride));
        this.fieldNames.push(name);
      }
    });
    if (relation !== null) {
      const links = core.linksOf(relation);
      if (isLink(definition)) this.links = links;
      for (const array of links.arraysOf(store)) this.columns.push(new NumberColumn(array));
    }
    if (role === Role.Simulated) core.rewriter.keeper.reserve(store);
    const words = wordsFor(core.capacity);
    this.going = allocate(Int32Array, words);
    this.coming = allocate(Int32Array, words);
    this.differing = allocate(Int32Array, words);
    this.moved = allocate(Int32Array, this.links ? words : 0);
  }

  /** One past the last word that has a member. `limit` is at least that. */
  usedWords(limit: number): number {
    const { store } = this;
    if (store.position === this.position) return this.used;
    let end = store.size === 0 ? 0 : limit;
    while (end > 0 && store.words[end - 1] === 0) end--;
    this.used = end;
    this.position = store.checkpoint();
    return end;
  }

  /** Copies the rows of those members. With `withCopiers` false, a ref is kept as the object that it is, and no more. */
  saveRows(rows: Rows, withCopiers: boolean): void {
    const { columns, objects } = this;
    for (let i = 0; i < columns.length; i++) columns[i].save(rows.members, rows.blocks[i]);
    for (let i = 0; i < objects.length; i++) {
      const { array, copier } = objects[i];
      saveObjects(array, rows.members, rows.objects[i], withCopiers ? copier : null, rows.copies[i]);
    }
  }

  /** Copies back the numbers of every member, and of some rows near them that are not in use. */
  restoreNumbers({ members, blocks }: Rows): void {
    const { columns } = this;
    for (let i = 0; i < columns.length; i++) columns[i].restore(members, blocks[i]);
  }

  /** Copies back one row, with its objects as they were kept. Watchers hear of it if it differs. */
  restoreRow({ members, blocks, objects }: Rows, slot: number): void {
    const row = members.rowOf(slot);
    let differs = false;
    for (let i = 0; i < blocks.length; i++) if (this.columns[i].restoreRow(slot, row, blocks[i])) differs = true;
    for (let i = 0; i < objects.length; i++) {
      differs ||= !Object.is(this.objects[i].array[slot], objects[i][row]);
      this.store.columns.writeObject(i, slot, objects[i][row]);
    }
    if (differs) this.store.markChanged(slot);
  }
}

function saveObjects(
  array: unknown[],
  { words, end, blockOf, blockCount }: Members,
  kept: unknown[],
  copier: CopierDefinition | null,
  copies: unknown[],
): void {
  kept.fill(undefined);
  while (kept.length < blockCount << 5) kept.push(undefined);
  while (copier !== null && copies.length < kept.length) copies.push(undefined);
  for (let word = 0; word < end; word++) {
    for (let left = words[word]; left !== 0; left &= left - 1) {
      const bit = 31 - Math.clz32(left & -left);
      const row = (blockOf[word] << 5) | bit;
      kept[row] = array[(word << 5) | bit];
      if (copier !== null) copies[row] = copier.save(kept[row], copies[row]);
    }
  }
}
