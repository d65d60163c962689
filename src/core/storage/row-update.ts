import { givenFor, type Shape, type ShapeField } from '../schema/shape.js';
import type { Value } from '../schema/value.js';
import type { ColumnSet } from './columns.js';
import type { ScalarColumn } from './scalar-column.js';

interface FieldUpdate {
  readonly name: string;
  readonly field: ShapeField;
  /** Where its first number is in the value's `numbers`. */
  readonly at: number;
  /** Its first number's column. Null for a `str` or a `ref`. */
  readonly column: ScalarColumn | null;
  /** Whether a number goes in as it is. */
  readonly isNumber: boolean;
  isGiven: boolean;
  readonly next: FieldUpdate | null;
}

/** Some fields of one row, on their way from a user's object to the columns. All are read before any is written. */
export class RowUpdate {
  private readonly first: FieldUpdate | null = null;
  private readonly value: Value;
  private readonly numbers: Float64Array;

  constructor(
    private readonly shape: Shape,
    private readonly columns: ColumnSet,
  ) {
    const scalars: ScalarColumn[] = [];
    for (let column = columns.firstScalar; column !== null; column = column.next) scalars.push(column);
    this.value = shape.value();
    this.numbers = this.value.numbers;
    for (const field of [...shape.fields].reverse()) {
      this.first = {
        name: field.name,
        field,
        at: this.value.at + field.at,
        column: field.type.isObject ? null : scalars[field.at],
        isNumber: field.isScalar,
        isGiven: false,
        next: this.first,
      };
    }
  }

  /** As `Shape.value` reads them. */
  read(values: object): void {
    const { numbers } = this;
    let update = this.first;
    let count = 0;
    for (const key in values) {
      for (; update !== null && update.name !== key; update = update.next) update.isGiven = false;
      if (update === null) {
        count = 0;
        break;
      }
      const given = (values as Record<string, unknown>)[key];
      update.isGiven = true;
      if (typeof given === 'number' && update.isNumber === true) numbers[update.at] = given;
      else this.convert(update, given);
      update = update.next;
      count++;
    }
    for (; update !== null; update = update.next) update.isGiven = false;
    if (this.shape.hasOnlyKeys(values, count) === false) this.readByName(this.shape.requireValues(values));
  }

  private readByName(values: object): void {
    for (let update = this.first; update !== null; update = update.next)
      this.convert(update, givenFor(update.field, values));
  }

  private convert(update: FieldUpdate, given: unknown): void {
    update.isGiven = given !== undefined;
    if (given !== undefined) this.shape.assign(this.value, update.field, given);
  }

  write(slot: number): void {
    const { numbers } = this;
    for (let update = this.first; update !== null; update = update.next) {
      if (update.isGiven === false) continue;
      if (update.isNumber === true) (update.column as ScalarColumn).write(slot, numbers, update.at);
      else this.writeOther(slot, update);
    }
  }

  private writeOther(slot: number, { field, column, at }: FieldUpdate): void {
    const { numbers, objects } = this.value;
    if (column === null) {
      this.columns.writeObject(field.at, slot, objects[field.at]);
      objects[field.at] = undefined;
    }
    for (let next = column, i = 0; next !== null && i < field.type.stride; next = next.next) {
      next.write(slot, numbers, at + i++);
    }
  }
}
