import type { Backlink } from '../core/api/component.js';
import type { Entity } from '../core/api/entity.js';
import type { DeferredWorld } from '../core/api/world.js';
import { show } from '../core/errors.js';
import { NO_ENTITY, requireEntity } from '../core/schema/entity.js';
import { Kind, shortestF32 } from '../core/schema/fields.js';
import { type Core, coreOf } from '../internal/core.js';
import { eachPair, isBacklink, pairTypeOf, related, type Store } from '../internal/data.js';
import { storesHeld, storesUsed } from './census.js';
import { grouped, printable } from './text.js';

const MAX_ITEMS = 16;
const MAX_CHARACTERS = 80;
const HANDLE_LIMIT = 2 ** 30;

export type Row = readonly [name: string, value: string];

function showScalar(core: Core, kind: Kind, value: unknown): string {
  if (kind === Kind.Entity) {
    return value === NO_ENTITY ? 'none' : `#${value}${core.entities.isAlive(value as Entity) ? '' : ' (not alive)'}`;
  }
  if (kind === Kind.F32) return String(shortestF32(value as number));
  if (typeof value === 'string') return show(value) + (value.length > MAX_CHARACTERS ? '…' : '');
  // Only the class: a mesh or a socket has more in it than anyone wants to read here.
  if (typeof value === 'object' && value !== null)
    return `<${Object.getPrototypeOf(value)?.constructor?.name || 'Object'}>`;
  return show(value);
}

function showList<T>(items: ArrayLike<T>, showItem: (item: T) => string): string {
  const length = Math.min(items.length, MAX_ITEMS);
  const shown = Array.from({ length }, (_, i) => showItem(items[i]));
  if (items.length > length) shown.push(`… ${grouped(items.length - length)} more`);
  return `[${shown.join(', ')}]`;
}

/** Each other end, with the pair entity that leads to it. */
function showPairs(core: Core, entity: Entity, side: Backlink): string {
  const pairs: string[] = [];
  eachPair(core.world, entity, side, (other, pair) => pairs.push(`#${other} by #${pair}`));
  return showList(pairs, (text) => text);
}

function showValues(core: Core, { definition, columns }: Store, entity: Entity): string {
  if (isBacklink(definition)) {
    if (pairTypeOf(definition) !== null) return showPairs(core, entity, definition.component as Backlink);
    return showList(related(core.world, entity, definition.component as Backlink), (one) =>
      showScalar(core, Kind.Entity, one),
    );
  }
  const values = columns.read(core.entities.slot(entity));
  const fields = definition.fields.map(({ name, type: { kind, length } }) => {
    const value = values[name];
    const showOne = (item: unknown): string => showScalar(core, kind, item);
    return `${name}: ${length > 0 ? showList(value as number[], showOne) : showOne(value)}`;
  });
  return fields.join(', ');
}

/** Whether a handle that is not alive once was. A slot's handles rise, so its latest one tells. */
function hasLived({ entities, capacity }: Core, entity: Entity): boolean {
  const handle = entity as unknown as number;
  const slot = entities.slot(entity);
  if (handle <= entities.slotMask || handle >= HANDLE_LIMIT || slot >= capacity) return false;
  const resting = (entities.resting[slot >> 5] & (1 << slot)) !== 0;
  const stored = entities.handles[slot];
  return resting || handle <= (stored < 0 ? ~stored % HANDLE_LIMIT : stored);
}

export function entityTitle(core: Core, entity: Entity): string {
  const { entities } = core;
  if (entities.isAlive(entity)) return `Entity #${entity} in slot ${entities.slot(entity)}`;
  if (entities.isReserved(entity)) return `Entity #${entity} is not yet spawned`;
  return `Entity #${entity} ${hasLived(core, entity) ? 'is dead' : 'does not exist in this world'}`;
}

/** A row for each component of the entity. */
export function entityRows(core: Core, entity: Entity): Row[] {
  return storesHeld(core, entity).map((store) => [
    printable(store.definition.name),
    printable(showValues(core, store, entity)),
  ]);
}

export function occupancy({ entities, capacity }: Core): string {
  return `${grouped(entities.count)} of ${grouped(capacity)} entities`;
}

function table(title: string, rows: Row[], alignRight: boolean): string {
  const width = (column: 0 | 1): number => Math.max(...rows.map((row) => row[column].length));
  const names = width(0);
  const values = alignRight ? width(1) : 0;
  return [title, ...rows.map(([name, value]) => `  ${name.padEnd(names)}  ${value.padStart(values)}`.trimEnd())].join(
    '\n',
  );
}

/** A world's count of each component or, with `entity`, that entity's values, as lines of text. */
export function describe(world: DeferredWorld, entity?: Entity): string {
  const core = coreOf(world);
  if (entity === undefined) {
    const rows = storesUsed(core).map(({ definition, size }): Row => [printable(definition.name), grouped(size)]);
    return table(`World: ${occupancy(core)}, ${core.arena.mode} memory`, rows, true);
  }
  requireEntity(entity);
  return table(entityTitle(core, entity), entityRows(core, entity), false);
}
