import type { Schema } from '../../../core/api/fields.js';
import { allocate, throwBadArgument } from '../../../core/errors.js';
import { draftOf } from '../../../core/schema/draft.js';
import { Params } from '../../../core/schema/shape.js';
import type { HasValue, Value } from '../../../core/schema/value.js';
import { Arena, ColumnSet, RowUpdate } from '../../../internal/replication.js';

/** The inputs that the server has not acknowledged, oldest first, as a ring of rows of their fields' own types. */
export class Inputs {
  count = 0;
  /** What `step` is given. */
  readonly draft: HasValue;
  private readonly shape: Params;
  private readonly defaults: Value;
  private readonly rows: ColumnSet;
  private readonly update: RowUpdate;
  private readonly numbers: Int32Array;
  private first = 0;

  constructor(
    schema: Schema,
    readonly limit: number,
  ) {
    const shape = new Params('input', schema);
    if (shape.objectCount > 0) throwBadArgument('`input`', 'a schema with no `str` or `ref`', schema);
    this.shape = shape;
    this.defaults = shape.value();
    this.draft = draftOf(shape);
    this.rows = new ColumnSet(shape, new Arena(limit, 'plain'), limit);
    this.update = new RowUpdate(shape, this.rows);
    this.numbers = allocate(Int32Array, limit);
  }

  /** A draft is copied by its numbers, since a fraction that is read by its name is boxed. */
  push(number: number, input: object): void {
    const row = (this.first + this.count) % this.limit;
    const given = (input as Partial<HasValue> | undefined)?.['~value'];
    const isDraft = given?.shape?.schema === this.shape.schema;
    const { numbers, at } = isDraft ? given : this.defaults;
    this.rows.writeNumbers(row, numbers, at);
    if (!isDraft) {
      this.update.read(input);
      this.update.write(row);
    }
    this.numbers[row] = number;
    this.count++;
  }

  /** Puts one in `draft`, and returns its number. */
  load(index: number): number {
    const row = (this.first + index) % this.limit;
    const { numbers } = this.draft['~value'];
    for (let column = this.rows.firstScalar, i = 0; column !== null; column = column.next)
      column.read(row, numbers, i++);
    return this.numbers[row];
  }

  dropThrough(number: number): void {
    for (; this.count > 0 && this.numbers[this.first] <= number; this.count--)
      this.first = (this.first + 1) % this.limit;
  }
}
