import { show } from '../errors.js';
import type { WorldState } from '../lifecycle/state.js';
import { type Backlink, related } from '../relations/relationship.js';
import { type Entity, NO_ENTITY } from '../schema/entity.js';
import { Kind } from '../schema/fields.js';
import { requireEntity } from '../storage/entities.js';
import type { Store } from '../storage/store.js';
import type { DeferredWorld } from '../world/deferred-world.js';
import { stateOf } from '../world/world.js';
import { storesHeld, storesUsed } from './census.js';
import { grouped, printable } from './text.js';

const MAX_ITEMS = 16;
const MAX_CHARACTERS = 80;

export type Row = readonly [name: string, value: string];

/** The shortest decimal that is stored as this f32: 0.1, not 0.10000000149011612. */
function shortest(value: number): number {
  for (let digits = 1; digits < 10; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Object.is(Math.fround(rounded), value)) return rounded;
  }
  return value;
}

function showScalar(state: WorldState, kind: Kind, value: unknown): string {
  if (kind === Kind.Entity) {
    return value === NO_ENTITY ? 'none' : `#${value}${state.entities.isAlive(value as Entity) ? '' : ' (not alive)'}`;
  }
  if (kind === Kind.F32) return String(shortest(value as number));
  if (typeof value === 'string') return show(value) + (value.length > MAX_CHARACTERS ? '…' : '');
  // Only the class: a mesh or a socket has more in it than anyone wants to read here.
  if (typeof value === 'object' && value !== null)
    return `<${Object.getPrototypeOf(value)?.constructor?.name || 'Object'}>`;
  return show(value);
}

function showList(state: WorldState, kind: Kind, items: ArrayLike<unknown>): string {
  const length = Math.min(items.length, MAX_ITEMS);
  const shown = Array.from({ length }, (_, i) => showScalar(state, kind, items[i]));
  if (items.length > length) shown.push(`… ${grouped(items.length - length)} more`);
  return `[${shown.join(', ')}]`;
}

function showValues(state: WorldState, { definition, columns }: Store, entity: Entity): string {
  if (definition.relation?.backlink === definition) {
    return showList(state, Kind.Entity, related(state.world, entity, definition.component as Backlink));
  }
  const values = columns.read(state.entities.slot(entity));
  const fields = definition.fields.map(({ name, type: { kind, length } }) => {
    const value = values[name];
    return `${name}: ${length > 0 ? showList(state, kind, value as number[]) : showScalar(state, kind, value)}`;
  });
  return fields.join(', ');
}

export function entityTitle({ entities }: WorldState, entity: Entity): string {
  if (entities.isAlive(entity)) return `Entity #${entity} in slot ${entities.slot(entity)}`;
  return `Entity #${entity} is ${entities.isReserved(entity) ? 'not yet spawned' : 'dead'}`;
}

/** A row for each component of the entity. */
export function entityRows(state: WorldState, entity: Entity): Row[] {
  return storesHeld(state, entity).map((store) => [
    printable(store.definition.name),
    printable(showValues(state, store, entity)),
  ]);
}

export function occupancy({ entities, capacity }: WorldState): string {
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
  const state = stateOf(world);
  if (entity === undefined) {
    const rows = storesUsed(state).map(({ definition, size }): Row => [printable(definition.name), grouped(size)]);
    return table(`World: ${occupancy(state)}, ${state.arena.mode} memory`, rows, true);
  }
  requireEntity(entity);
  return table(entityTitle(state, entity), entityRows(state, entity), false);
}
