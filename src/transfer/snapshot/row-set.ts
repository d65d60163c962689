import { allocate } from '../../core/errors.js';
import { copyRow } from '../../core/schema/cells.js';
import type { Definition } from '../../core/schema/component.js';
import { type FieldType, i32 } from '../../core/schema/fields.js';
import type { Value } from '../../core/schema/value.js';
import { ARRAY_TYPES, type NumberArray } from '../../internal/data.js';

/** Rows of one of today's components, on their way into the world. No entity is in two row sets of one component. */
export interface RowSet {
  readonly definition: Definition;
  /** The index of each row's entity. For a link, the rows of one target are in link order. */
  readonly members: Int32Array;
  /** In the order of the fields, each of its field's type. Null where every row takes `defaults`. */
  readonly columns: (NumberArray | unknown[] | null)[];
  readonly defaults: Value;
  /** The indices of the fields whose values come from the snapshot, and so win over what hooks write. */
  readonly carried: readonly number[];
  /** The requirements that the snapshot has already answered for. */
  readonly required: ReadonlySet<string>;
}

/** A list of cells as a column of this type. */
export function columnOf({ kind, isObject }: FieldType, values: ArrayLike<unknown>): NumberArray | unknown[] {
  if (isObject) return values as unknown[];
  const column = allocate(ARRAY_TYPES[kind] as unknown as Float64ArrayConstructor, values.length);
  column.set(values as number[]);
  return column;
}

export function int32sOf(values: ArrayLike<number>): Int32Array {
  return columnOf(i32 as unknown as FieldType, values) as Int32Array;
}

/** The rows that pass `keeps`, in their order. */
export function filterRows(rowSet: RowSet, keeps: (member: number, row: number) => boolean): RowSet {
  const { definition, members } = rowSet;
  const rows: number[] = [];
  for (let row = 0; row < members.length; row++) if (keeps(members[row], row)) rows.push(row);
  if (rows.length === members.length) return rowSet;
  const columns = rowSet.columns.map((column, i) => {
    if (column === null) return null;
    const { type } = definition.fields[i];
    const values: unknown[] = [];
    for (let k = 0; k < rows.length; k++) copyRow(type, column, rows[k], values, k);
    return columnOf(type, values);
  });
  return { ...rowSet, members: int32sOf(rows.map((row) => members[row])), columns };
}

export function byDefinition(rowSets: readonly RowSet[]): Map<Definition, RowSet[]> {
  const groups = new Map<Definition, RowSet[]>();
  for (const rowSet of rowSets) addTo(groups, rowSet.definition, rowSet);
  return groups;
}

export function addTo<K, V>(groups: Map<K, V[]>, key: K, value: V): void {
  if (groups.get(key)?.push(value) === undefined) groups.set(key, [value]);
}
