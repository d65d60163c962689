import { show } from '../../core/errors.js';
import type { Definition } from '../../core/schema/component.js';
import { type FieldType, rangeOf } from '../../core/schema/fields.js';
import type { ShapeField } from '../../core/schema/shape.js';
import { typeName } from '../../core/schema/type-name.js';
import { partValue } from '../../core/schema/value.js';
import type { Core } from '../../internal/core.js';
import type { Encoded } from '../shared/bytes.js';
import { attempt } from '../shared/codec.js';
import type { Arrivals } from './arrivals.js';
import { throwMismatch, throwTooNew } from './errors.js';
import type { Catalog } from './options.js';
import type { Saved, SavedComponent, SavedField } from './parse.js';
import { columnOf, type RowSet } from './row-set.js';

// How what was saved fits today's definitions, where no migration steps in.

/** Whether a type holds every value of another. */
function covers(type: FieldType, saved: FieldType): boolean {
  if (type.kind === saved.kind || !type.isNumber || !saved.isNumber) return type.kind === saved.kind;
  const [ours, theirs] = [rangeOf(type.kind), rangeOf(saved.kind)];
  return ours === null ? type.bytes > saved.bytes : theirs !== null && ours[0] <= theirs[0] && ours[1] >= theirs[1];
}

/** Why a saved field cannot become `field`, or null if it can. */
function misfit(
  catalog: Catalog,
  definition: Definition,
  { name, type }: ShapeField,
  saved: SavedField,
): string | null {
  if (type.length !== saved.type.length || !covers(type, saved.type)) {
    return `was ${typeName(saved.type)} and is now ${typeName(type)}: give a migration`;
  }
  return type.isRef && !catalog.codecs.find(definition, name) ? 'was saved by a codec: add one to `codecs`' : null;
}

/** The same, for a `oneOf` that has lost a choice. */
function retired({ choices }: FieldType, { values }: SavedField): string | null {
  if (choices === undefined) return null;
  const known = new Set(choices);
  const row = (values as unknown[]).findIndex((value) => !known.has(value));
  return row < 0 ? null : `holds ${show(values[row])}, which is no longer one of its choices: give a migration`;
}

/** What today's `field` is loaded from, if anything. */
function sourceOf(
  catalog: Catalog,
  definition: Definition,
  field: ShapeField,
  saved: SavedComponent,
): SavedField | null {
  const source = saved.fields.get(field.name);
  return source !== undefined && misfit(catalog, definition, field, source) === null ? source : null;
}

function checkFields(catalog: Catalog, definition: Definition, saved: SavedComponent, problems: string[]): void {
  const fields = new Map(definition.fields.map((field) => [field.name, field]));
  for (const [name, source] of saved.fields) {
    const path = `${definition.name}.${name}`;
    const field = fields.get(name);
    const why = field
      ? (misfit(catalog, definition, field, source) ?? retired(field.type, source))
      : 'no longer exists: give a migration';
    if (why !== null && !catalog.drop.has(path))
      problems.push(`The field ${show(path)} ${why}, or add it to \`drop\`.`);
  }
  for (const field of definition.fields) {
    if (!field.type.isRef || field.type.create || sourceOf(catalog, definition, field, saved)) continue;
    const path = `${definition.name}.${field.name}`;
    if (saved.fields.has(field.name) && !catalog.drop.has(path)) continue;
    problems.push(`The ref ${show(path)} has no value to load: give it a \`create\`, or give a migration.`);
  }
}

/** Refuses a snapshot that holds anything with no place in today's game, and names all of it. */
export function checkFit(catalog: Catalog, saved: Saved): void {
  if (saved.version > catalog.version) {
    throwTooNew('game version', saved.version, catalog.version, 'Update the game, or pass its `version` to `load`');
  }
  const problems: string[] = [];
  for (const [name, component] of saved.components) {
    if (catalog.migrationOf(name, saved.version)) continue;
    const definition = catalog.components.get(name);
    if (definition !== undefined) checkFields(catalog, definition, component, problems);
    else if (!catalog.drop.has(name)) {
      problems.push(
        `The component ${show(name)} is unknown: add it to \`components\` or \`drop\`, or give a migration.`,
      );
    }
  }
  for (const name of saved.resources.keys()) {
    if (catalog.resources.has(name) || catalog.drop.has(name)) continue;
    problems.push(`The resource ${show(name)} has no codec: add one to \`codecs\`, or add the name to \`drop\`.`);
  }
  if (problems.length > 0) throwMismatch(problems);
}

/** The rows of a component that has passed `checkFit`. This runs its codecs. */
export function fitted(core: Core, catalog: Catalog, arrivals: Arrivals, definition: Definition, file: Saved): RowSet {
  const saved = file.components.get(definition.name) as SavedComponent;
  const carried: number[] = [];
  const columns = definition.fields.map((field, i) => {
    const source = sourceOf(catalog, definition, field, saved);
    if (source === null) return null;
    carried.push(i);
    const { type } = field;
    const { choices, initial } = type;
    const { values } = source;
    if (type.isEntity) return arrivals.resolve(values as Int32Array);
    if (choices && catalog.drop.has(`${definition.name}.${field.name}`)) {
      return columnOf(
        type,
        Array.from<unknown, unknown>(values, (value) => (choices.includes(value) ? value : initial)),
      );
    }
    const codec = catalog.codecs.find(definition, field.name);
    if (codec === null) return type.kind === source.type.kind ? values : columnOf(type, values);
    return attempt(`codec of ${definition.name}.${field.name}`, () =>
      (values as Encoded[]).map((data) => {
        const value = codec.decode(data, arrivals.context, core.debug);
        return value === undefined ? type.create?.() : value;
      }),
    );
  });
  const { members, required } = saved;
  return { definition, members, columns, carried, defaults: partValue(definition.component), required };
}
