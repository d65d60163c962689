import { resized } from '../storage/bits.js';
import type { Entities } from '../storage/entities.js';

/**
 * A list of slots that the library has made. It stands for the entities that were in those slots at its last `stamp`,
 * so a call on many never reaches one that has moved in since.
 */
export class SlotList {
  count = 0;
  /** `entities.deaths` at the last `stamp`. */
  since = 0;

  constructor(
    readonly entities: Entities,
    public slots: Int32Array,
  ) {}

  /** To be called whenever the list is filled, or found to be still right. */
  stamp(): void {
    this.since = this.entities.deaths;
  }

  /** Makes room for this many slots, and keeps those that it has. */
  reserve(count: number): void {
    if (count > this.slots.length) this.slots = resized(this.slots, count + (count >> 1));
  }

  '~list'(): SlotList {
    return this;
  }
}

/** What a call on many takes for a list of the library's: the list itself, an order, or a view that `debug` guards. */
export interface Listed {
  /** It consumes no changes. */
  '~list'(): SlotList;
}

const NO_SLOTS = /* @__PURE__ */ new Int32Array(0);

/** A class of its own, so that V8 goes on treating the `slots` of the others as a constant. */
export class GrowingList extends SlotList {
  constructor(entities: Entities) {
    super(entities, NO_SLOTS);
  }
}
