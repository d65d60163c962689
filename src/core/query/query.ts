import type { Entity } from '../api/entity.js';
import type { Matches, Query } from '../api/query.js';
import { allocate, Branded, requireFunction, throwBadArgument, throwNotSingle } from '../errors.js';
import { NO_ENTITY } from '../schema/entity.js';
import { nextBit } from '../storage/bits.js';
import type { Clock } from '../storage/bitset.js';
import type { Entities } from '../storage/entities.js';
import type { Storage } from '../storage/storage.js';
import type { Matcher } from './matcher.js';
import type { Selection } from './selection.js';
import { GrowingList, SlotList } from './slot-list.js';

/** Scratch space that nested loops share, each working above the `top` that it found. */
export class Scratch {
  array: Int32Array = allocate(Int32Array, 64);
  top = 0;
  /** A bit per slot, all 0 between calls. */
  declare seen?: Int32Array;
  private roomy = 64;

  /** An array with room for `count` entries above `top`. Outer loops keep the array that they were given. */
  withRoom(count: number): Int32Array {
    if (this.top + count > this.array.length) this.array = allocate(Int32Array, (this.top + count) * 2);
    return this.array;
  }

  /**
   * A loop is faster over an array that is never replaced, so the first lists have room for every slot. Untouched pages
   * cost no memory, but a collector counts them, which would make thousands of queries slow.
   */
  newList(entities: Entities): SlotList {
    return this.roomy-- > 0
      ? new SlotList(entities, allocate(Int32Array, entities.capacity))
      : new GrowingList(entities);
  }
}

/** Every way to read a query, given a subclass that keeps its `Selection` current. */
export abstract class LiveQuery extends Branded implements Query {
  /** The array of the last `for…of` that ran to its end, for the next to use. */
  spareVisits: Int32Array | null = null;
  /** True if it has an `Added` or a `Changed`. */
  declare readonly tracksChanges?: true;

  constructor(
    readonly storage: Storage,
    readonly matcher: Matcher,
    readonly scratch: Scratch,
    /** What `select` returns. */
    protected readonly selection: Selection,
  ) {
    super();
  }

  /** The present matches. It consumes no changes. */
  abstract peek(): Selection;

  /** At least the number of matches. */
  mostMatches(): number {
    return this.peek().size;
  }

  /** The present matches, which a change filter will not report again. */
  select(): Selection {
    return this.peek();
  }

  /**
   * Short enough that V8 inlines it at once, and returning fields that never change. A system's loop is then compiled
   * with `slots` as a constant, which makes it about a tenth faster.
   */
  matches(): Matches {
    this.updateList();
    return this.selection.list;
  }

  private updateList(): void {
    this.select().matches();
  }

  count(): number {
    return this.peek().size;
  }

  has(entity: Entity): boolean {
    return this.holds(entity);
  }

  first(): Entity {
    const selection = this.peek();
    const word = selection.nextWord(0, selection.words.length);
    return word < 0 ? NO_ENTITY : this.storage.entities.at(nextBit(selection.words, word << 5, this.storage.capacity));
  }

  single(): Entity {
    const { size } = this.peek();
    if (size !== 1) throwNotSingle(size);
    return this.first();
  }

  each(visit: (entity: Entity, slot: number) => void): void {
    const { scratch, matcher } = this;
    const start = scratch.top;
    // By `call`, which V8 does not inline: this method then stays small enough to be inlined itself, with `visit`.
    const visits = beginLoop.call(null, this, visit);
    const end = scratch.top;
    const { handles, slotMask } = this.storage.entities;
    // Most queries are settled by one page of the masks.
    const { page, wanted, unwanted, next } = matcher.maskTests;
    const tested = wanted | unwanted;
    const onePage = next === null;
    try {
      for (let k = start; k < end; k++) {
        const handle = visits[k];
        const slot = handle & slotMask;
        if (handles[slot] !== handle || (page[slot] & tested) !== wanted) continue;
        if (onePage === true || matcher.has(slot)) visit(handle as unknown as Entity, slot);
      }
    } finally {
      scratch.top = start;
    }
  }

  [Symbol.iterator](): IterableIterator<Entity> {
    return new Cursor(this);
  }

  /** Whether the entity is alive and has the right components, whatever has changed in them. */
  holds(entity: Entity): boolean {
    const { entities } = this.storage;
    return entities.isAlive(entity) && this.matcher.has(entities.slot(entity));
  }
}

/** The iterator of a `for…of`. `next` has one `return`, which lets V8 do without the object. */
class Cursor implements IterableIterator<Entity> {
  private readonly visits: Int32Array;
  private count: number;
  private at = 0;
  private readonly clock: Clock;
  /** Any change to what the query depends on moves the clock on from this. Until then, every match still is one. */
  private readonly revision: number;

  constructor(private readonly query: LiveQuery) {
    const { spareVisits, storage } = query;
    const most = query.mostMatches();
    this.visits = spareVisits !== null && spareVisits.length >= most ? spareVisits : allocate(Int32Array, 2 * most);
    const selection = query.select();
    query.spareVisits = null;
    selection.pick(storage.entities.handles, this.visits, 0);
    this.count = selection.size;
    this.clock = storage.clock;
    this.revision = storage.clock.revision;
  }

  [Symbol.iterator](): this {
    return this;
  }

  next(): IteratorResult<Entity> {
    if (this.at >= this.count || this.clock.revision !== this.revision) this.skip();
    const done = this.count < 0;
    return { value: done ? undefined : this.visits[this.at++], done } as unknown as IteratorResult<Entity>;
  }

  /** Passes those that no longer match. At the end, `count` becomes -1. */
  private skip(): void {
    while (this.at < this.count && !this.query.holds(this.visits[this.at] as unknown as Entity)) this.at++;
    if (this.at !== this.count) return;
    this.count = -1;
    this.query.spareVisits = this.visits;
  }
}

/**
 * Pushes the matches on the scratch space, and returns its array. They are handles, not slots: a slot may be given to
 * another matching entity before its turn comes.
 */
function beginLoop(query: LiveQuery, visit: unknown): Int32Array {
  requireFunction('The visitor', visit);
  const { scratch } = query;
  // Room first: a refusal must not consume a change filter's news.
  const visits = scratch.withRoom(query.mostMatches());
  const selection = query.select();
  selection.pick(query.storage.entities.handles, visits, scratch.top);
  scratch.top += selection.size;
  return visits;
}

/** With `storage`, the query must be of that world. */
export function liveQueryOf(given: unknown, storage?: Storage): LiveQuery {
  if (!(given instanceof LiveQuery) || (storage !== undefined && given.storage !== storage)) {
    throwBadArgument('The query', "from this world's `query()`", given);
  }
  return given;
}
