import { attempt } from '../internal/codec.js';
import type { Definition } from '../schema/component.js';
import { NO_ENTITY } from '../schema/entity.js';
import { Kind } from '../schema/fields.js';
import { leavesOf, partValue, type Value } from '../schema/value.js';
import type { Arrivals } from './arrivals.js';
import { columnOf } from './fit.js';
import type { Migration, MigrationContext } from './options.js';
import type { Saved, SavedComponent, SavedField } from './parse.js';
import type { RowSet } from './row-set.js';

/** The rows of one component that a migration has given so far, with a list of values per field. */
interface Output {
  readonly members: number[];
  readonly fields: unknown[][];
}

/** Runs a migration on each saved row of its component. The result has a table for each component that it gave. */
export function migrated(migration: Migration, saved: Saved, arrivals: Arrivals): RowSet[] {
  const source = saved.components.get(migration.component) as SavedComponent;
  const outputs = new Map<Definition, Output>();
  const rowsByMember = new Map<SavedComponent, Map<number, number>>();
  let member = 0;

  const other: MigrationContext['other'] = (name) => {
    const component = saved.components.get(name);
    if (component === undefined) return undefined;
    const rows = rowsByMember.get(component) ?? new Map(Array.from(component.members, (index, row) => [index, row]));
    rowsByMember.set(component, rows);
    const row = rows.get(member);
    return row === undefined ? undefined : readRow(component, row, arrivals);
  };
  const context: MigrationContext = { ...arrivals.context, other };

  attempt(`migration of ${migration.component}`, () => {
    for (let row = 0; row < source.members.length; row++) {
      member = source.members[row];
      const leaves = leavesOf(partValue(migration.migrate(readRow(source, row, arrivals), context)));
      // As in a spawn, a component that is listed twice has its last value.
      for (const [definition, value] of new Map(leaves.map((leaf) => [leaf.shape as Definition, leaf]))) {
        const output = outputs.get(definition) ?? { members: [], fields: definition.fields.map(() => []) };
        outputs.set(definition, output);
        append(output, definition, member, value);
      }
    }
  });

  return Array.from(outputs, ([definition, { members, fields }]) => ({
    definition,
    members: Int32Array.from(members),
    columns: definition.fields.map(({ type: { kind } }, i) =>
      kind >= Kind.Str ? fields[i] : columnOf(kind, fields[i] as number[]),
    ),
    defaults: partValue(definition.component),
    required: source.required,
  }));
}

/** A row as `get` would have given it, but with new handles, and with a `ref` still encoded. */
function readRow(component: SavedComponent, row: number, arrivals: Arrivals): Record<string, unknown> {
  const read = ({ kind, length, values }: SavedField): unknown => {
    if (length > 0) return values.slice(row * length, (row + 1) * length);
    if (kind === Kind.Entity) return values[row] === 0 ? NO_ENTITY : arrivals.at((values[row] as number) - 1);
    return kind === Kind.Bool ? values[row] !== 0 : values[row];
  };
  return Object.fromEntries(Array.from(component.fields, ([name, field]) => [name, read(field)]));
}

function append(output: Output, definition: Definition, member: number, value: Value): void {
  definition.requireInsertable(value.objects, value.objectAt);
  output.members.push(member);
  definition.fields.forEach(({ type, at }, i) => {
    if (type.kind >= Kind.Str) output.fields[i].push(value.objects[value.objectAt + at]);
    else for (let k = 0; k < (type.length || 1); k++) output.fields[i].push(value.numbers[value.at + at + k]);
  });
}
