import type { Entity } from '../api/entity.js';
import type { FieldType } from './fields.js';

// How each field type is copied, compared and mapped. These are no methods, which every program would have to carry.

/** A column, or a list of cells that is laid out as one. */
type Cells = { [cell: number]: unknown };

export function copyRow({ stride }: FieldType, from: Cells, row: number, to: Cells, toRow: number): void {
  for (let k = 0; k < stride; k++) to[toRow * stride + k] = from[row * stride + k];
}

/** Whether two lists have the same value from cell `at` on. All NaNs are equal, and -0 is not 0. */
export function isSameAt({ stride }: FieldType, one: Cells, other: Cells, at: number): boolean {
  for (let k = at; k < at + stride; k++) if (!Object.is(one[k], other[k])) return false;
  return true;
}

/** Replaces each entity that the rows from `row` up to `end` refer to. */
export function mapEntities(
  type: FieldType,
  column: Cells,
  row: number,
  end: number,
  map: (entity: Entity) => Entity,
): void {
  for (let k = row; type.isEntity && k < end; k++) column[k] = map(column[k] as Entity);
}
