import type { Part } from '../../core/api/component.js';
import type { Entity } from '../../core/api/entity.js';
import type { EcsError } from '../../core/errors.js';
import { putBack, tryCapture } from '../../core/plain/copy.js';
import type { Definition } from '../../core/schema/component.js';
import { NO_ENTITY, requireEntity } from '../../core/schema/entity.js';
import { type FieldType, listChoices, rangeOf } from '../../core/schema/fields.js';
import { Fresh, leavesOf, partValue } from '../../core/schema/value.js';
import { patched } from '../../internal/prefabs.js';
import { tagOf } from '../shared/bytes.js';
import { pathTo, quoted, suggestion, throwBadJSON, throwTooDeep, throwWrongValue } from './json-errors.js';
import { componentsByName, type JSONOptions } from './json-options.js';

type Names = JSONOptions['names'];

/**
 * One entity, as `{ "Health": { "points": 5 }, "Boss": {} }`, laid field by field over `base`. `data` is parsed JSON.
 * Every name and value is checked, whatever the world's mode.
 */
export function partFromJSON(data: unknown, options: JSONOptions): Part {
  const components = componentsByName(options);
  const { base, names, path = '' } = options;
  const leaves = base === undefined ? [] : leavesOf(partValue(base));
  if (tagOf(data) !== 'Object' || '~value' in (data as object)) {
    const remedy =
      typeof data === 'string' ? 'Parse the text first.' : Array.isArray(data) ? 'Read each entry in turn.' : '';
    throwWrongValue(path, 'an object with a key for each component', data, remedy);
  }
  const changes = new Map<Definition, object>();
  for (const [name, fields] of Object.entries(data as object)) {
    const at = pathTo(path, name);
    const definition = components.get(name) ?? refuseComponent(at, name, components);
    try {
      definition.refuseInsert?.();
    } catch (error) {
      throwBadJSON(at, `cannot be given here. ${(error as EcsError).message}`);
    }
    changes.set(definition, readFields(at, definition, fields, names));
  }
  const part = patched(leaves, changes);
  for (const { shape, objects, objectAt } of leavesOf(partValue(part))) {
    const { name: owner, fields } = shape as Definition;
    const bare = fields.find(({ type, at }) => type.isRef && !type.create && objects[objectAt + at] === undefined);
    if (bare)
      throwBadJSON(pathTo(pathTo(path, owner), bare.name), 'is missing, and its ref has no `create`. Give it a value.');
  }
  return part;
}

function refuseComponent(path: string, name: string, components: ReadonlyMap<string, Definition>): never {
  // A spreadsheet's columns are flat: "Health.points".
  const [, head, tail] = name.match(/^([^./]+)[./](.+)$/) ?? [];
  const nesting = components.has(head) ? `Nest it: { ${quoted(head)}: { ${quoted(tail)}: … } }.` : '';
  const remedy = suggestion(name, components.keys()) || nesting || 'Add it to `components`, or take it out.';
  throwBadJSON(path, `is not a known component. ${remedy}`);
}

function readFields(path: string, { name, schema }: Definition, given: unknown, names: Names): object {
  if (tagOf(given) !== 'Object')
    throwWrongValue(path, 'an object of fields', given, 'Write {} for a tag, or the defaults.');
  const entries = Object.entries(given as object).flatMap(([key, value]) => {
    const at = pathTo(path, key);
    if (!Object.hasOwn(schema, key)) {
      const known = Object.keys(schema);
      const remedy = suggestion(key, known) || (known.length > 0 ? `Use ${listChoices(known)}.` : 'It has none.');
      throwBadJSON(at, `is not a field of ${name}. ${remedy}`);
    }
    return value === undefined ? [] : [[key, readField(at, schema[key] as unknown as FieldType, value, names)]];
  });
  return Object.fromEntries(entries);
}

function readField(path: string, type: FieldType, given: unknown, names: Names): unknown {
  const { length, choices } = type;
  if (type.isRef) return readRef(path, given);
  if (type.isEntity) return readEntity(path, given, names);
  if (length > 0) {
    const wanted = `an array of ${length} numbers`;
    if (!Array.isArray(given) && !ArrayBuffer.isView(given)) throwWrongValue(path, wanted, given, forBlank(given));
    const items = Array.from(given as unknown[]);
    if (items.length !== length) throwBadJSON(path, `must be ${wanted}, but has ${items.length}.`);
    return items.map((item, k) => readNumber(`${path}[${k}]`, type, item, ''));
  }
  if (choices?.includes(given) === false) {
    const isText = typeof given === 'string' && type.isString;
    const remedy = forBlank(given) || (isText ? suggestion(given, choices as string[]) : '');
    throwWrongValue(path, listChoices(choices), given, remedy);
  }
  if (type.isNumber) return readNumber(path, type, given, forBlank(given));
  if (type.isBool && typeof given !== 'boolean') {
    const remedy = forBlank(given) || (typeof given === 'string' ? 'Write it in lower case, without quotes.' : '');
    throwWrongValue(path, 'true or false', given, remedy);
  }
  if (type.isString && typeof given !== 'string') {
    throwWrongValue(path, 'a string', given, forBlank(given) || (typeof given === 'object' ? '' : 'Put it in quotes.'));
  }
  return given;
}

/** Each entity that the part spawns gets its own copy. */
function readRef(path: string, given: unknown): unknown {
  const copy = given === null ? null : (tryCapture(given, null) ?? throwTooDeep(path));
  return copy === given ? given : new Fresh(() => putBack(copy, true));
}

/** The remedy for an empty cell of a spreadsheet. */
function forBlank(given: unknown): string {
  return given === null || given === '' ? 'Leave the field out to keep its default.' : '';
}

function readNumber(path: string, type: FieldType, given: unknown, remedy: string): number {
  const range = rangeOf(type.kind);
  // JSON has no number for these.
  const value = range === null && (given === 'Infinity' || given === '-Infinity') ? Number(given) : given;
  if (typeof value !== 'number' || Number.isNaN(value)) {
    const isNumeral = typeof value === 'string' && /\d/.test(value);
    throwWrongValue(
      path,
      'a number',
      value,
      isNumeral ? 'Write it as JSON does, such as 1234.5, without quotes.' : remedy,
    );
  }
  if (range !== null && !(Number.isInteger(value) && value >= range[0] && value <= range[1])) {
    throwWrongValue(path, `a whole number from ${range[0]} to ${range[1]}`, value);
  }
  if (type.bytes === 4 && Number.isFinite(value) && !Number.isFinite(Math.fround(value))) {
    throwWrongValue(path, 'a number that fits an f32', value);
  }
  return value;
}

/** With `names`, a number is refused: it is more likely a name that lost its quotes than a handle. */
function readEntity(path: string, given: unknown, names: Names): Entity {
  if (given === null) return NO_ENTITY;
  if (names === undefined) {
    if (typeof given === 'number' && given >= 0 && (given | 0) === given) return given as unknown as Entity;
    throwWrongValue(path, 'a handle or null', given, 'To refer to entities by name, pass `names`.');
  }
  const entity = typeof given === 'string' ? names.get(given) : undefined;
  if (entity === undefined) {
    const known = [...names.keys()].filter((name) => typeof name === 'string');
    throwWrongValue(
      path,
      'null or one of `names`',
      given,
      suggestion(typeof given === 'string' ? given : quoted(given), known),
    );
  }
  requireEntity(entity);
  return entity;
}
