import { throwAsyncCallback, throwBadArgument, throwBadValue } from '../../core/errors.js';
import type { Definition } from '../../core/schema/component.js';
import { NO_ENTITY } from '../../core/schema/entity.js';
import { listChoices } from '../../core/schema/fields.js';
import { givenFor } from '../../core/schema/shape.js';
import { leavesOf, partValue, type Value } from '../../core/schema/value.js';
import type { Core } from '../../internal/core.js';
import { checkParts } from '../../internal/prefabs.js';
import { attempt, isPromise } from '../shared/codec.js';
import type { Arrivals } from './arrivals.js';
import type { Migration, MigrationContext } from './options.js';
import { asPairType } from './pairs.js';
import type { Saved, SavedComponent, SavedField } from './parse.js';
import { columnOf, int32sOf, type RowSet } from './row-set.js';

/** The rows of one component that a migration has given so far, with a list of values per field. */
interface Output {
  readonly members: number[];
  readonly fields: unknown[][];
  /** The indices of the fields that it has not left to their defaults. */
  readonly given: Set<number>;
}

/** Runs the migrations of one load. */
export class Migrator {
  /** For each component that `other` has been asked for, the row of each of its entities. */
  private readonly rowsByMember = new Map<SavedComponent, Map<number, number>>();
  /** The entity that is being migrated. */
  private member = 0;

  constructor(
    private readonly core: Core,
    private readonly saved: Saved,
    private readonly arrivals: Arrivals,
  ) {}

  /** Migrates each saved row of a component. The result has a row set for each component that was given. */
  run(migration: Migration, isPair: boolean): RowSet[] {
    const source = this.saved.components.get(migration.component) as SavedComponent;
    const outputs = new Map<Definition, Output>();
    const context: MigrationContext = { ...this.arrivals.context, other: (name) => this.other(name) };

    attempt(`migration of ${migration.component}`, () => {
      for (let row = 0; row < source.members.length; row++) {
        this.member = source.members[row];
        const part = migration.migrate(this.readRow(source, row), context);
        if (isPromise(part)) throwAsyncCallback();
        const leaves = leavesOf(partValue(part));
        if (this.core.debug) checkParts([part]);
        // As in a spawn, a component that is listed twice has its last value.
        for (const [definition, value] of new Map(leaves.map((leaf) => [leaf.shape as Definition, leaf]))) {
          if (definition.isFollowUp) throwBadArgument("A migration's result", 'components only', definition.component);
          if (isPair && asPairType(definition)) definition.requireRefs(value.objects, value.objectAt);
          else definition.requireInsertable(value.objects, value.objectAt);
          const output = outputs.get(definition) ?? {
            members: [],
            fields: definition.fields.map(() => []),
            given: new Set(),
          };
          outputs.set(definition, output);
          append(output, definition, this.member, value);
        }
      }
    });

    return Array.from(outputs, ([definition, { members, fields, given }]) => ({
      definition,
      members: int32sOf(members),
      columns: definition.fields.map(({ type }, i) => columnOf(type, fields[i])),
      carried: [...given],
      defaults: partValue(definition.component),
      required: source.required,
    }));
  }

  private other(name: string): Record<string, unknown> | undefined {
    if (typeof name !== 'string')
      throwBadArgument('The argument of `other`', "a component's name in the snapshot", name);
    const { rowsByMember } = this;
    const component = this.saved.components.get(name);
    if (component === undefined) return undefined;
    const rows = rowsByMember.get(component) ?? new Map(Array.from(component.members, (index, row) => [index, row]));
    rowsByMember.set(component, rows);
    const row = rows.get(this.member);
    return row === undefined ? undefined : this.readRow(component, row);
  }

  /** A row as `get` would have given it, but with new handles, and with a `ref` still encoded. */
  private readRow(component: SavedComponent, row: number): Record<string, unknown> {
    const read = ({ type, values }: SavedField): unknown => {
      const { length } = type;
      if (length > 0) return columnOf(type, (values as Float64Array).subarray(row * length, (row + 1) * length));
      if (type.isEntity) return values[row] === 0 ? NO_ENTITY : this.arrivals.at((values[row] as number) - 1);
      return type.isBool ? values[row] !== 0 : values[row];
    };
    return Object.fromEntries(Array.from(component.fields, ([name, field]) => [name, read(field)]));
  }
}

function append(output: Output, definition: Definition, member: number, value: Value): void {
  output.members.push(member);
  definition.fields.forEach((field, i) => {
    const { type, at } = field;
    const cells = output.fields[i];
    const object = value.objects[value.objectAt + at];
    if (type.isObject) cells.push(object === undefined ? type.create?.() : object);
    else for (let k = 0; k < type.stride; k++) cells.push(value.numbers[value.at + at + k]);
    if (value.source !== null && givenFor(field, value.source) !== undefined) output.given.add(i);
    if (type.choices?.includes(cells.at(-1)) === false) {
      throwBadValue(definition.name, field.name, listChoices(type.choices), cells.at(-1));
    }
  });
}
