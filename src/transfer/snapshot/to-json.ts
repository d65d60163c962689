import type { Entity } from '../../core/api/entity.js';
import type { DeferredWorld } from '../../core/api/world.js';
import { type FieldType, Kind, shortestF32 } from '../../core/schema/fields.js';
import { type Core, coreOf } from '../../internal/core.js';
import { isBacklink, type Store } from '../../internal/data.js';
import { tagOf } from '../shared/bytes.js';
import { pathTo, throwBadJSON } from './json-errors.js';
import { componentsByName, type JSONOptions } from './json-options.js';

type Names = ReadonlyMap<string, Entity>;

/** The inverse of `partFromJSON`: those of `components` that the entity has, with every field, as plain data. */
export function entityToJSON(
  world: DeferredWorld,
  entity: Entity,
  options: JSONOptions,
): Record<string, Record<string, unknown>> {
  const core = coreOf(world);
  const slot = core.entities.liveSlot(entity, 'entityToJSON');
  const entries = [...componentsByName(options)].flatMap(([name, definition]) => {
    const store = core.findStore(definition);
    if (store === null || !store.has(slot) || isBacklink(definition)) return [];
    return [[name, writeFields(core, pathTo(options.path ?? '', name), store, slot, options.names)]];
  });
  return Object.fromEntries(entries);
}

function writeFields(core: Core, path: string, { definition, columns }: Store, slot: number, names?: Names): object {
  const row = columns.read(slot);
  const entries = definition.fields.flatMap(({ name, type }) => {
    // As in a save, what `create` makes is left for it to make again, unless it is data.
    if (type.create !== undefined && !isData(row[name], new Set())) return [];
    return [[name, writeField(core, pathTo(path, name), type, row[name], names)]];
  });
  return Object.fromEntries(entries);
}

function writeField(core: Core, path: string, { kind, length }: FieldType, value: unknown, names?: Names): unknown {
  if (length > 0) return Array.from(value as number[], (item, k) => writeNumber(`${path}[${k}]`, kind, item));
  if (kind < Kind.Bool) return writeNumber(path, kind, value as number);
  if (kind === Kind.Entity) {
    if (!core.entities.isAlive(value as Entity) && !core.entities.isReserved(value as Entity)) return null;
    if (names === undefined) return value;
    return (
      nameOf(names, value as Entity) ??
      throwBadJSON(path, `refers to entity ${value}, which has no name. Add it to \`names\`.`)
    );
  }
  if (kind !== Kind.Ref) return value;
  if (!isData(value, new Set())) {
    throwBadJSON(path, 'holds something that JSON cannot. Give the ref a `create`, or leave out its component.');
  }
  return JSON.parse(JSON.stringify(value));
}

function writeNumber(path: string, kind: Kind, value: number): number | string {
  if (Number.isNaN(value)) throwBadJSON(path, 'is NaN, which `partFromJSON` would refuse. Give it a number.');
  if (!Number.isFinite(value)) return String(value);
  return kind === Kind.F32 ? shortestF32(value) : value;
}

/** Whether JSON gives it back as it was. `above` has the objects that hold it. */
function isData(value: unknown, above: Set<unknown>): boolean {
  if (typeof value !== 'object')
    return typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value);
  if (value === null) return true;
  // By the length of the prototype chain, since another realm has another `Object`.
  const isPlain =
    tagOf(value) === 'Object' && Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype) === null;
  if (above.has(value) || !(isPlain || Array.isArray(value))) return false;
  above.add(value);
  const items = isPlain ? Object.values(value).filter((item) => item !== undefined) : Array.from(value as unknown[]);
  return items.every((item) => isData(item, above)) && above.delete(value);
}

/** Each `names` turned round, so that writing a level does not search it once per reference. */
const inverses = /* @__PURE__ */ new WeakMap<Names, Map<Entity, string>>();

function nameOf(names: Names, entity: Entity): string | undefined {
  const known = inverses.get(names)?.get(entity);
  if (known !== undefined && names.get(known) === entity) return known;
  const inverse = new Map<Entity, string>();
  for (const [name, named] of names) if (typeof name === 'string' && !inverse.has(named)) inverse.set(named, name);
  inverses.set(names, inverse);
  return inverse.get(entity);
}
