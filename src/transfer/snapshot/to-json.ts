import type { Entity } from '../../core/api/entity.js';
import type { DeferredWorld } from '../../core/api/world.js';
import { isSame, MAX_DEPTH, tryCapture } from '../../core/plain/copy.js';
import { Form, formOf, isData, isObject } from '../../core/plain/objects.js';
import { type FieldType, shortestF32 } from '../../core/schema/fields.js';
import { type Core, coreOf } from '../../internal/core.js';
import { isBacklink, pairTypeOf, type Store } from '../../internal/data.js';
import { pathTo, quoted, throwBadJSON, throwTooDeep } from './json-errors.js';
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
  const components = componentsByName(options);
  const entries = [...components].flatMap(([name, definition]) => {
    const path = pathTo(options.path ?? '', name);
    const pair = pairTypeOf(definition);
    if (pair && ![pair.source, pair.target].every(({ link }) => components.has(link.name))) {
      if ([pair.definition, pair.source.backlink].some((one) => core.findStore(one)?.has(slot))) {
        const remedy = 'Take it out of `components`, write what `eachPair` finds, and read that with `connect`.';
        throwBadJSON(path, `is a pair, which joins two entities and is no part of one. ${remedy}`);
      }
    }
    const store = core.findStore(definition);
    if (store === null || !store.has(slot) || isBacklink(definition)) return [];
    return [[name, writeFields(core, path, store, slot, options.names)]];
  });
  return Object.fromEntries(entries);
}

function writeFields(core: Core, path: string, { definition, columns }: Store, slot: number, names?: Names): object {
  const row = columns.read(slot);
  const entries = definition.fields.flatMap(({ name, type }) => {
    if (type.create !== undefined && isMadeAgain(row[name], type.create)) return [];
    return [[name, writeField(core, pathTo(path, name), type, row[name], names)]];
  });
  return Object.fromEntries(entries);
}

/** Whether nothing is lost by leaving a `ref` to its `create`: it is an instance, or say a `Map` that is as new. */
function isMadeAgain(value: unknown, create: () => unknown): boolean {
  if (value === undefined || !isData(value, create)) return true;
  if (!isObject(value) || formOf(value) < Form.Map) return false;
  const copy = tryCapture(value, null);
  return copy !== undefined && isSame(copy, tryCapture(create(), null));
}

function writeField(core: Core, path: string, type: FieldType, value: unknown, names?: Names): unknown {
  if (type.length > 0) return Array.from(value as number[], (item, k) => writeNumber(`${path}[${k}]`, type, item));
  if (type.isNumber) return writeNumber(path, type, value as number);
  if (type.isEntity) {
    if (!core.entities.isAlive(value as Entity) && !core.entities.isReserved(value as Entity)) return null;
    if (names === undefined) return value;
    return (
      nameOf(names, value as Entity) ??
      throwBadJSON(path, `refers to entity ${value}, which has no name. Add it to \`names\`.`)
    );
  }
  return type.isRef ? writeData(path, value, 0) : value;
}

function writeNumber(path: string, { isFloat, bytes }: FieldType, value: number): number | string {
  if (Number.isNaN(value)) throwBadJSON(path, 'is NaN, which `partFromJSON` would refuse. Give it a number.');
  if (!Number.isFinite(value)) return String(value);
  return isFloat && bytes === 4 ? shortestF32(value) : value;
}

/** A copy, of what JSON would give back as it was. */
function writeData(path: string, value: unknown, depth: number): unknown {
  if (value === null || typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value)) return value;
  const form = isObject(value) ? formOf(value) : Form.Instance;
  if (form !== Form.Object && form !== Form.Array) {
    const what = isObject(value) ? `an instance of ${value.constructor?.name}` : quoted(value);
    throwBadJSON(path, `holds ${what}, which JSON cannot. Leave out its component, or use \`save\` with a codec.`);
  }
  if (depth === MAX_DEPTH) throwTooDeep(path);
  if (form === Form.Array) return Array.from(value as unknown[], (item) => writeData(path, item, depth + 1));
  const entries = Object.entries(value as object).filter(([, item]) => item !== undefined);
  return Object.fromEntries(entries.map(([key, item]) => [key, writeData(path, item, depth + 1)]));
}

/** Each `names` turned round as far as it has been needed. The iterator of a `Map` reaches what is added later. */
const inverses = /* @__PURE__ */ new WeakMap<Names, { found: Map<Entity, string>; rest: Iterator<[string, Entity]> }>();

function nameOf(names: Names, entity: Entity): string | undefined {
  const known = inverses.get(names);
  const { found, rest } = known ?? { found: new Map<Entity, string>(), rest: names.entries() };
  if (known === undefined) inverses.set(names, { found, rest });
  while (!found.has(entity)) {
    const { done, value } = rest.next();
    if (done) break;
    if (typeof value[0] === 'string' && !found.has(value[1])) found.set(value[1], value[0]);
  }
  const name = found.get(entity);
  if (name !== undefined && names.get(name) === entity) return name;
  inverses.delete(names);
  return known && nameOf(names, entity);
}
