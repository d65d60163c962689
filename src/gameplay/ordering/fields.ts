import { throwBadArgument } from '../../core/errors.js';
import type { Definition } from '../../core/schema/component.js';
import type { ShapeField } from '../../core/schema/shape.js';
import type { ScalarColumn } from '../../core/storage/scalar-column.js';
import type { Store } from '../../core/storage/store.js';

export function fieldOf({ name, fields }: Definition, key: unknown): ShapeField {
  for (let i = 0; i < fields.length; i++) if (fields[i].name === key) return fields[i];
  throwBadArgument('The field', `one of ${name}'s (${fields.map((one) => one.name).join(', ') || 'it has none'})`, key);
}

/** The column of a field that is one number. */
export function scalarOf({ columns }: Store, field: ShapeField): ScalarColumn {
  let column = columns.firstScalar as ScalarColumn;
  for (let at = 0; at < field.at; at++) column = column.next as ScalarColumn;
  return column;
}
