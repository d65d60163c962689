import type { Entity } from '../core/api/entity.js';
import { NO_ENTITY } from '../core/schema/entity.js';
import type { Core } from '../internal/core.js';
import type { Cause } from './cause.js';
import type { Sink } from './cause-tracer.js';
import { storesHeld } from './census.js';

const RECENT_RECORDS = 10_000;
const ENTITY_RECORDS = 20;
/** Once the pasts hold this many records between them, only the selected entity's grows beyond a few. */
const BUDGET = 250_000;
const FEW_RECORDS = 4;

/** The latest of `times` records that were alike. */
type Entry = readonly [cause: Cause, times: number];

interface Past {
  readonly entity: Entity;
  /** Oldest first. No two are alike. */
  readonly entries: Entry[];
}

const withoutFrame = (action: string): string => action.replace(/^frame \d+: /, '');

/** Whether the same thing happened for the same reasons, in whatever frame and through whichever entities. */
function alike(a: Cause | null, b: Cause | null): boolean {
  if (a === null || b === null || a === b) return a === b;
  const sameAction = a.action === b.action || (a.depth === 0 && withoutFrame(a.action) === withoutFrame(b.action));
  const sameGiven = a.given.length === b.given.length && a.given.every((name, i) => name === b.given[i]);
  return a.depth === b.depth && sameAction && sameGiven && a.note === b.note && alike(a.parent, b.parent);
}

function fold(entries: Entry[], cause: Cause, limit: number): void {
  const index = entries.findIndex(([other]) => alike(other, cause));
  const earlier = index < 0 ? 0 : entries.splice(index, 1)[0][1];
  entries.push([cause, earlier + 1]);
  while (entries.length > limit) entries.shift();
}

/**
 * What has happened to each entity. A record waits in a ring of the whole world's. When it drops out of that, it is
 * folded into its entity's own past, where other entities cannot crowd it out, or is let go if the entity is dead.
 */
export class History implements Sink {
  private readonly recent: Cause[] = [];
  /** The entity of each recent record, since a batch names none. */
  private readonly subjects: Entity[] = [];
  /** Where the oldest recent record is, once the ring is full. */
  private next = 0;
  private readonly pastBySlot = new Map<number, Past>();
  /** How many entries `pastBySlot` holds. */
  private size = 0;
  /** It outlives its entity. */
  private selected: Past = { entity: NO_ENTITY, entries: [] };

  constructor(private readonly core: Core) {}

  select(entity: Entity): void {
    if (entity === this.selected.entity) return;
    const left = this.selected;
    const past = this.pastBySlot.get(this.core.entities.slot(entity));
    this.selected = past?.entity === entity ? past : { entity, entries: [] };
    if (past === this.selected) this.replacePast(entity, undefined);
    if (this.core.entities.isAlive(left.entity)) this.replacePast(left.entity, left);
  }

  /** The selected entity's latest records, each with how many like it there have been. */
  read(): Map<Cause, number> {
    const { recent, subjects, selected } = this;
    const entries = [...selected.entries];
    for (let k = 0; k < recent.length; k++) {
      const index = (this.next + k) % recent.length;
      if (subjects[index] === selected.entity) fold(entries, recent[index], ENTITY_RECORDS);
    }
    return new Map(entries);
  }

  hear(cause: Cause, entity: Entity = cause.entity): void {
    if (entity === NO_ENTITY) return;
    const { recent, subjects, next } = this;
    if (next < recent.length) this.retire(recent[next], subjects[next]);
    recent[next] = cause;
    subjects[next] = entity;
    this.next = (next + 1) % RECENT_RECORDS;
  }

  /** A batch concerns the selected entity if it changes what that holds, or whether it is alive. */
  hearBatch(cause: Cause): () => void {
    const { entity } = this.selected;
    const holdings = (): number => (this.core.entities.isAlive(entity) ? storesHeld(this.core, entity).length : -1);
    const before = holdings();
    return () => {
      if (holdings() !== before) this.hear(cause, entity);
    };
  }

  private retire(cause: Cause, entity: Entity): void {
    const { entities } = this.core;
    const past = this.pastBySlot.get(entities.slot(entity));
    if (entity === this.selected.entity) {
      fold(this.selected.entries, cause, ENTITY_RECORDS);
    } else if (!entities.isAlive(entity)) {
      if (past?.entity === entity) this.replacePast(entity, undefined);
    } else if (past?.entity === entity) {
      const before = past.entries.length;
      fold(past.entries, cause, this.size < BUDGET ? ENTITY_RECORDS : Math.max(FEW_RECORDS, before));
      this.size += past.entries.length - before;
    } else {
      this.replacePast(entity, { entity, entries: [[cause, 1]] });
    }
  }

  private replacePast(entity: Entity, past: Past | undefined): void {
    const slot = this.core.entities.slot(entity);
    this.size += (past?.entries.length ?? 0) - (this.pastBySlot.get(slot)?.entries.length ?? 0);
    if (past === undefined) this.pastBySlot.delete(slot);
    else this.pastBySlot.set(slot, past);
  }
}
