import type { ShapeField } from '../../core/schema/shape.js';
import type { Value } from '../../core/schema/value.js';
import type { Store } from '../../internal/data.js';
import { attempt } from './codec.js';

/**
 * Gives rows what a carry does not bring, as an insert would: the defaults of some fields or, for a required component,
 * of all, with `create` for their refs. `add` does all that can fail, and `write` all that changes the world.
 */
export class DefaultRows {
  protected readonly slots: number[] = [];
  protected count = 0;
  /** Row by row, a value for each of `objectFields`. */
  private readonly objects: unknown[] = [];
  private readonly objectFields: readonly ShapeField[];

  constructor(
    readonly store: Store,
    private readonly defaults: Value,
    private readonly fields: readonly ShapeField[] = store.definition.fields,
  ) {
    this.objectFields = fields.filter(({ type }) => type.isObject);
  }

  add(slot: number): void {
    const { objectFields, defaults, count } = this;
    for (let i = 0; i < objectFields.length; i++) {
      const { type, at } = objectFields[i];
      const given = defaults.objects[defaults.objectAt + at];
      this.objects[count * objectFields.length + i] =
        given === undefined && type.create
          ? attempt(`\`create\` of ${this.store.definition.name}`, type.create)
          : given;
    }
    this.slots[this.count++] = slot;
  }

  /** It writes every number if it writes any, so what is carried comes after it. */
  write(): void {
    const { store, slots, objects, objectFields, defaults } = this;
    const hasNumbers = objectFields.length < this.fields.length;
    for (let row = 0, next = 0; row < this.count; row++) {
      store.attach(slots[row]);
      if (hasNumbers) store.columns.writeNumbers(slots[row], defaults.numbers, defaults.at);
      for (let i = 0; i < objectFields.length; i++)
        store.columns.writeObject(objectFields[i].at, slots[row], objects[next++]);
    }
  }

  clear(): void {
    this.objects.fill(undefined);
    this.count = 0;
  }
}
