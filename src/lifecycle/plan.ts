import type { Definition } from '../schema/component.js';
import { Kind } from '../schema/fields.js';
import type { Layout } from '../schema/layout.js';
import type { Value } from '../schema/value.js';
import type { Storage } from '../storage/storage.js';
import type { Store } from '../storage/store.js';
import type { Mould } from './mould.js';

/** One component of a plan. Its values are at these offsets in what the caller gives or, if required, in `own`. */
export interface Entry {
  readonly store: Store;
  readonly at: number;
  readonly objectAt: number;
  readonly own: Value | null;
  /** Its place in the layout, and so among a bundle's leaves. */
  readonly leaf: number;
}

/** What a layout means in one world: each component once, the first `listed` in their order, then the required ones. */
export class Plan {
  readonly entries: Entry[];
  readonly listed: number;
  /** Whether some `ref` has a `create`. */
  readonly creates: boolean;
  /** Whether `check` can refuse anything. */
  readonly needsCheck: boolean;
  /** Whether it has only numbers, and nothing to refuse. */
  readonly plain: boolean;
  /** Made by the first spawn. */
  mould: Mould | null = null;

  constructor(
    storage: Storage,
    readonly layout: Layout,
  ) {
    // A Map keeps the first position of a key, and its last value.
    const entries = new Map<Definition, Entry>();
    let at = 0;
    let objectAt = 0;
    for (const [leaf, definition] of layout.definitions().entries()) {
      entries.set(definition, { store: storage.storeOf(definition), at, objectAt, own: null, leaf });
      at += definition.numberCount;
      objectAt += definition.objectCount;
    }
    const listed = [...entries.keys()];
    for (const [definition, own] of listed.flatMap(({ required }) => [...required])) {
      if (!entries.has(definition))
        entries.set(definition, { store: storage.storeOf(definition), at: 0, objectAt: 0, own, leaf: 0 });
    }
    this.entries = [...entries.values()];
    this.listed = listed.length;
    this.creates = [...entries.keys()].some(({ fields }) => fields.some(({ type }) => type.create));
    this.needsCheck = listed.some(
      (one) => one.relation?.backlink === one || one.fields.some(({ type }) => type.kind === Kind.Ref),
    );
    this.plain = !this.needsCheck && [...entries.keys()].every(({ objectCount }) => objectCount === 0);
  }

  /** Refuses what a user may not insert. `objects` from `objectAt` are those of the whole layout. */
  check(objects: unknown[], objectAt: number): void {
    for (let i = 0; i < this.listed; i++) {
      const entry = this.entries[i];
      entry.store.definition.requireInsertable(objects, objectAt + entry.objectAt);
    }
  }
}
