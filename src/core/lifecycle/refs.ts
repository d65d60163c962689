import type { Entity } from '../api/entity.js';
import type { Field } from '../api/fields.js';
import { requireFunction, throwBadArgument, throwBadValue } from '../errors.js';
import { FieldType, Kind } from '../schema/fields.js';
import type { Value } from '../schema/value.js';
import type { CreateRefs, Plan } from './plan.js';
import type { WorldState } from './state.js';

/** A `ref` brings `createRefs` to the plans that have it, so that a program with none leaves that out. */
class RefType extends FieldType {
  get createRefs(): CreateRefs | undefined {
    return this.create && createRefs;
  }

  override default(value: unknown): never {
    throwBadArgument('The default of a ref', 'made by `ref(create)`', value);
  }

  override requireGiven(owner: string, field: string, value: unknown): void {
    if (value === undefined && this.create === undefined)
      throwBadValue(owner, field, 'given, since its ref has no `create`', value);
  }
}

/** Any value. With no `create`, it must be given. There is no `default`, which would share one object. */
export function ref<T>(create?: () => T): Omit<Field<T, T[]>, 'default'> {
  if (create !== undefined) requireFunction('`create`', create);
  return new RefType(Kind.Ref, 0, 0, create) as unknown as Field<T, T[]>;
}

/**
 * Runs `create` for each omitted `ref` of the rows that are about to be written: those of the first `overwritten`
 * entries, and of the components that `slot` lacks (all of them, if it is -1). It comes before any change, so if one
 * throws the operation can simply not happen: the result is then false.
 */
function createRefs(
  state: WorldState,
  plan: Plan,
  values: Value,
  overwritten: number,
  entity: Entity,
  slot: number,
): boolean {
  const { entries } = plan;
  let index = 0;
  state.operation.lock();
  try {
    for (; index < entries.length; index++) {
      const { store, own, objectAt } = entries[index];
      if (store.isHeld || (index >= overwritten && slot >= 0 && store.has(slot))) continue;
      const from = own ?? values;
      for (let i = 0; i < store.columns.objects.length; i++) {
        const column = store.columns.objects[i];
        const { create } = column;
        if (create !== undefined && from.objects[from.objectAt + objectAt + i] === undefined) column.made = create();
      }
    }
  } catch (error) {
    state.faults.add(error, `\`create\` of ${entries[index].store.definition.name}`, entity);
    for (const { store } of entries) for (const column of store.columns.objects) column.made = undefined;
  }
  state.operation.unlock();
  return index === entries.length;
}
