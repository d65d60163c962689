import type { Component, Part } from '../../core/api/component.js';
import type { Schema, Values } from '../../core/api/fields.js';
import { throwBadValue } from '../../core/errors.js';
import { bundle } from '../../core/schema/bundle.js';
import type { Definition } from '../../core/schema/component.js';
import { givenFor } from '../../core/schema/shape.js';
import { definitionOf, leavesOf, partValue, type Value } from '../../core/schema/value.js';

/** A variant of a prefab: `base` with only these fields changed, and with the component if it lacked it. */
export function patch<S extends Schema>(
  base: Part,
  component: Component<S>,
  values: NoInfer<
    Partial<Values<S>> & ([keyof S] extends [never] ? { readonly '~hint'?: 'it has no fields' } : unknown)
  >,
): Part {
  const leaves = leavesOf(partValue(base));
  const definition = definitionOf(component);
  for (const key in definition.requireValues(values)) {
    if (!Object.hasOwn(definition.schema, key)) {
      throwBadValue(definition.name, key, 'left out: there is no such field', (values as Record<string, unknown>)[key]);
    }
  }
  return patched(leaves, new Map([[definition, values]]));
}

/** As `patch`, for any number of components. */
export function patched(leaves: readonly Value[], changes: ReadonlyMap<Definition, object>): Part {
  const listed = new Map(leaves.map((leaf) => [leaf.shape as Definition, leaf]));
  const changed = new Map<Definition, Value>();
  // As in a spawn: the last value that is listed, or else that of the first component to require it.
  const required = new Map<Definition, Value>();
  for (const definition of [...listed.keys(), ...changes.keys()]) {
    for (const [other, value] of definition.required) if (!required.has(other)) required.set(other, value);
  }
  for (const [definition, values] of changes) {
    const under = listed.get(definition) ?? required.get(definition) ?? partValue(definition.component);
    changed.set(definition, overlaid(definition, under, values));
  }
  const added = [...changed].flatMap(([definition, value]) => (listed.has(definition) ? [] : [value]));
  const parts = [...leaves.map((leaf) => changed.get(leaf.shape as Definition) ?? leaf), ...added];
  return bundle(...(parts as unknown as Part[]));
}

function overlaid(definition: Definition, under: Value, values: object): Value {
  const value = copyOf(under);
  for (const field of definition.fields) {
    const given = givenFor(field, values);
    if (given === undefined) continue;
    definition.assign(value, field, given);
    Object.defineProperty(value.source, field.name, { value: given, enumerable: true });
  }
  return value;
}

/** The value of one component as it is now, which matters for a draft. */
export function copyOf({ shape, numbers, at, objects, source }: Value): Value {
  const definition = shape as Definition;
  const copy = definition.value();
  for (let i = 0; i < definition.numberCount; i++) copy.numbers[copy.at + i] = numbers[at + i];
  for (let i = 0; i < definition.objectCount; i++) copy.objects[i] = objects[i];
  copy.source = { ...source };
  return copy;
}
