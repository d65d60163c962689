import type { Entity } from '../../core/api/entity.js';
import type { EventContext, EventType } from '../../core/api/event.js';
import type { DraftValues, NoFields, Schema } from '../../core/api/fields.js';
import type { EntityContext, HookContext } from '../../core/api/hooks.js';
import type { Observer, Trigger } from '../../core/api/observers.js';
import type { DeferredWorld } from '../../core/api/world.js';
import { EcsError, requireFunction, requireInteger, requireOptions, throwBadArgument } from '../../core/errors.js';
import { type Run, warn } from '../../core/lifecycle/callback.js';
import type { Observe } from '../../core/lifecycle/observers.js';
import type { WorldState } from '../../core/lifecycle/state.js';
import type { About } from '../../core/lifecycle/triggers.js';
import { draftOf } from '../../core/schema/draft.js';
import { NO_ENTITY } from '../../core/schema/entity.js';
import { Params, type Shape } from '../../core/schema/shape.js';
import type { HasValue, Value } from '../../core/schema/value.js';
import type { Rewindable } from '../../core/storage/rewindable.js';
import type { Store } from '../../core/storage/store.js';
import { stateOf } from '../../core/world/world.js';
import { setups } from './bookmarks.js';
import { Entries } from './entries.js';
import { NetDifference } from './net-difference.js';
import { type Simulation, simulations } from './simulation.js';

export interface Inbox<S extends Schema = NoFields> {
  /**
   * Visits and consumes what has arrived, oldest first. What arrives meanwhile waits for the next call. `data` is
   * reused: read it inside the visit, never keep it.
   */
  each(visit: (entity: Entity, data: Readonly<DraftValues<S>>, loading: boolean) => void): void;
  count(): number;
  clear(): void;
  /** Empties it, and it hears no more. Harmless twice. */
  close(): void;
}

interface InboxOptions {
  /** Keeps only this many of the latest entries, and `onWarning` hears `INBOX_FULL`. By default it drops none. */
  limit?: number;
  /** It hears the net difference that a timeline's restore or replay makes. */
  restores?: boolean;
}

const MAX_LIMIT = 16_777_216;

/** With no `limit`, more than this means that nothing reads the inbox. */
function mostEntries({ capacity }: WorldState): number {
  return Math.max(1 << 20, 2 * capacity);
}

/** What an inbox needs of a trigger or an event type. */
interface Source extends Partial<HasValue> {
  readonly '~observe': Observe;
  readonly '~about'?: About;
}

/** Where an inbox is read, which decides what a rollback does to it. */
const enum Reader {
  /** It may yet turn out to be the simulation's, so it is treated as such. */
  Unknown,
  Simulation,
  Other,
}

class BufferedObserver implements Inbox<Schema>, Rewindable<Entries> {
  readonly label: string;
  readonly entries: Entries;
  reader = Reader.Unknown;
  private readonly observer: Observer;
  private readonly simulation: Simulation;
  /** Where the data of a trigger for one component is. */
  private readonly store: Store | null;
  private readonly data: HasValue;
  /** For a trigger with `restores`. An event is no difference between two worlds. */
  private readonly net: NetDifference | null;
  /** How many of the oldest entries the present `each` has yet to visit. */
  private due = 0;
  private visiting = false;
  private warned = false;
  private isClosed = false;
  /** The most entries that wait, and whether the user gave that number. */
  private limit = 0;
  private drops = false;

  constructor(
    private readonly state: WorldState,
    private readonly source: Source,
    private readonly restores: boolean,
  ) {
    const event = source['~value']?.shape;
    const about = source['~about'];
    const { name = 'a trigger', definitions = [] } = about ?? {};
    this.store = definitions.length === 1 ? state.storeOf(definitions[0]) : null;
    const shape: Shape = event ?? this.store?.definition ?? new Params(name, {});
    this.label = `inbox of ${event?.name ?? `${name}(${definitions.map((one) => one.name).join(', ')})`}`;
    this.entries = new Entries(shape.numberCount, shape.objectCount);
    this.data = draftOf(shape);
    this.simulation = simulations.of(state);
    this.net = restores && about ? new NetDifference(state, about, this.entries) : null;
    if (restores) this.reader = Reader.Other;

    const run: Run = event ? (_, context) => this.hearEvent(context) : (_, context) => this.hearRow(context);
    this.observer = source['~observe'](state, run, { restores }, true, this);
    this.simulation.owners.push(this);
  }

  setLimit(limit: number | undefined): void {
    this.drops = limit !== undefined;
    this.limit = (limit ?? mostEntries(this.state)) | 0;
  }

  /** Whether it is what `inbox` would make of these. */
  isLike(source: Source, restores: boolean): boolean {
    return !this.isClosed && restores === this.restores && isSame(source, this.source);
  }

  /** Whoever ends the observer, as the removal of a system does, calls this too. */
  readonly close = (): void => {
    this.isClosed = true;
    this.observer.detach();
    this.entries.truncate(0);
    this.simulation.remove(this);
  };

  each(visit: (entity: Entity, data: never, loading: boolean) => void): void {
    requireFunction('The visitor', visit);
    if (this.visiting === true) throwInboxBusy(this.label);
    const { entries, data } = this;
    const value = data['~value'];
    const { numbers } = value;
    const { width, objectWidth } = entries;
    this.noteRead();
    this.visiting = true;
    try {
      for (this.due = entries.count; this.due > 0 && entries.count > 0; ) {
        const cell = entries.first;
        const head = entries.heads[cell];
        for (let i = 0; i < width; i++) numbers[i] = entries.numbers[cell * width + i];
        for (let i = 0; i < objectWidth; i++) value.objects[i] = entries.objects[cell * objectWidth + i];
        entries.shift();
        this.due--;
        visit((head ^ (head >> 31)) as unknown as Entity, data as never, head < 0);
      }
    } finally {
      this.visiting = false;
      for (let i = 0; i < objectWidth; i++) value.objects[i] = undefined;
    }
  }

  count(): number {
    if (this.simulation.running === true) this.reader = Reader.Simulation;
    return this.entries.count;
  }

  clear(): void {
    this.noteRead();
    this.entries.truncate(0);
    this.due = 0;
  }

  get isRequired(): boolean {
    return this.reader === Reader.Simulation;
  }

  /** One that is not the simulation's is kept with no entries. */
  capture(old: Entries = new Entries(this.entries.width, this.entries.objectWidth)): Entries {
    old.copy(this.reader === Reader.Other ? null : this.entries);
    return old;
  }

  restore(kept?: Entries): void {
    if (this.reader !== Reader.Other) this.entries.copy(kept ?? null);
  }

  encode(kept: Entries): unknown {
    return this.reader === Reader.Other ? undefined : kept.encode();
  }

  decode(data: unknown, refuse: (why: string) => never): Entries {
    const kept = new Entries(this.entries.width, this.entries.objectWidth);
    const fits = this.reader === Reader.Other || (kept.decode(data) && kept.count <= this.limit);
    return fits ? kept : refuse(`the entries of the ${this.label} hold a ref that is no plain data, or do not fit it`);
  }

  beginReplay(): void {
    this.net?.begin();
  }

  settle(): void {
    if (!this.net?.isOpen) return;
    const { entries } = this;
    const { heard, isArrival } = this.net;
    this.net.sift();
    for (; heard.count > 0; heard.shift()) {
      const entity = heard.heads[heard.first] as unknown as Entity;
      if (entity === NO_ENTITY || !this.makeRoom(entity)) continue;
      const cell = this.add(entity, true);
      if (isArrival) this.readRow(this.state.entities.slot(entity), entries, cell);
      else entries.copyData(cell, heard, heard.first);
    }
  }

  private noteRead(): void {
    this.warned = false;
    if (this.simulation.running === true) this.reader = Reader.Simulation;
    else if (this.reader === Reader.Unknown) this.reader = Reader.Other;
  }

  private hearEvent({ entity, origin, data, loading }: EventContext<Schema>): void {
    if (entity !== origin || this.isDeaf() || !this.makeRoom(entity)) return;
    const { entries } = this;
    const { width, objectWidth } = entries;
    const { numbers, objects }: Value = (data as unknown as HasValue)['~value'];
    const cell = this.add(entity, loading);
    for (let i = 0; i < width; i++) entries.numbers[cell * width + i] = numbers[i];
    for (let i = 0; i < objectWidth; i++) entries.objects[cell * objectWidth + i] = objects[i];
  }

  private hearRow({ entity, slot, loading }: EntityContext): void {
    const { net } = this;
    if (!this.isDeaf()) {
      if (this.makeRoom(entity)) this.readRow(slot, this.entries, this.add(entity, loading));
    } else if (net !== null && this.reader === Reader.Other) {
      const cell = net.heard.push();
      net.heard.heads[cell] = entity as unknown as number;
      this.readRow(slot, net.heard, cell);
    }
  }

  private readRow(slot: number, entries: Entries, cell: number): void {
    if (this.store === null) return;
    const { firstScalar, objects } = this.store.columns;
    for (let column = firstScalar, at = cell * entries.width; column !== null; column = column.next) {
      column.read(slot, entries.numbers, at++);
    }
    for (let i = 0; i < objects.length; i++) entries.objects[cell * objects.length + i] = objects[i].array[slot];
  }

  /** The simulation's inboxes are rewound by a restore, and filled again by the replay. The others keep what they had. */
  private isDeaf(): boolean {
    return this.reader === Reader.Other
      ? this.simulation.replaying || this.net?.isOpen === true
      : this.state.operation.restoring;
  }

  private add(entity: Entity, loading: boolean | undefined): number {
    const { entries } = this;
    const cell = entries.push();
    entries.heads[cell] = loading === true ? ~entity : (entity as unknown as number);
    return cell;
  }

  /** False if the next entry is refused. */
  private makeRoom(entity: Entity): boolean {
    return this.entries.count < this.limit || this.overflow(entity);
  }

  private overflow(entity: Entity): boolean {
    const { state, entries, warned } = this;
    this.warned = true;
    if (!this.drops) {
      // Each call that loses an entry says so, but a batch need not make an error for each.
      if (!warned || !state.faults.pending) state.faults.addBreach(inboxFull(this.label, this.limit, entity));
      return false;
    }
    if (!warned) warn(state, 'INBOX_FULL', entity, this.store?.definition.component);
    // The warning's handler may have read it.
    while (entries.count >= this.limit) {
      entries.shift();
      if (this.due > 0) this.due--;
    }
    return true;
  }
}

/** A trigger is a new object each time that it is written. */
function isSame(a: Source, b: Source): boolean {
  const [first, second] = [a, b].map(({ '~about': about }) =>
    about
      ? [
          about.name,
          ...about.definitions,
          ...(about.clauses ?? []).flatMap(({ test, definitions }) => [test, ...definitions]),
        ]
      : [],
  );
  return (
    a === b || (first.length > 0 && first.length === second.length && first.every((part, k) => part === second[k]))
  );
}

function inboxFull(label: string, limit: number, entity: Entity): EcsError {
  const remedy = 'Read or `clear` it regularly, `close` it, or give it a `limit` to drop the oldest';
  return new EcsError('INBOX_FULL', `The ${label} has ${limit} unread entries, and takes no more. ${remedy}.`, entity);
}

function throwInboxBusy(label: string): never {
  throw new EcsError('INBOX_BUSY', `Cannot call each on the ${label} inside its own each. Use a second inbox.`);
}

/**
 * An observer with a buffer, which a system reads in its own turn. `data` is the event's or, for a trigger of one
 * component, that component's values at the time. `inbox(world, onRemove(Body))` is the list of removals.
 */
export function inbox<S extends Schema>(world: DeferredWorld, on: EventType<S>, options?: InboxOptions): Inbox<S>;
export function inbox<S extends Schema, Mutable extends boolean>(
  world: DeferredWorld,
  on: Trigger<HookContext<S, Mutable>>,
  options?: InboxOptions,
): Inbox<S>;
export function inbox(world: DeferredWorld, on: Trigger<EntityContext>, options?: InboxOptions): Inbox<NoFields>;
export function inbox(world: DeferredWorld, on: unknown, options: InboxOptions = {}): unknown {
  const state = stateOf(world);
  if (!(on as Source | undefined)?.['~observe']) {
    throwBadArgument('What an inbox hears', 'a trigger such as `onRemove(Body)`, or an event type', on);
  }
  requireOptions(options, ['limit', 'restores']);
  const { limit, restores = false } = options;
  if (limit !== undefined) requireInteger('`limit`', limit, 1, MAX_LIMIT);
  if (typeof restores !== 'boolean') throwBadArgument('`restores`', 'true or false', restores);
  const bookmarks = setups.find(state)?.current();
  const made =
    bookmarks?.take(BufferedObserver, (old) => old.isLike(on as Source, restores)) ??
    new BufferedObserver(state, on as Source, restores);
  made.setLimit(limit);
  bookmarks?.own.push(made);
  return made;
}
