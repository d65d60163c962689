import { throwBadValue, throwReadOnlyCopy } from '../errors.js';
import type { Settings, WorldState } from '../lifecycle/state.js';
import type { LiveQuery } from '../query/query.js';
import { givenFor, type Shape, type ShapeField } from '../schema/shape.js';
import { definitionOf, type HasValue } from '../schema/value.js';
import { ARRAY_TYPES } from '../storage/columns.js';
import { matchesGuard, viewOf } from './guards.js';
import type { World } from './world.js';

// The checks of `debug: true`. They wrap one world's methods and callbacks, so other worlds pay nothing for them.

/** One element of each kind of integer, to see what it would store. */
const cells: Int32Array[] = [];

export function checkValues(shape: Shape, values: object): void {
  // An instance, such as a vector of some library's, has more than its fields and misspells none.
  const isLiteral = (values.constructor ?? Object) === Object;
  for (const key in isLiteral ? values : null) {
    if (!Object.hasOwn(shape.schema, key) && Object.hasOwn(values, key))
      throwBadValue(shape.name, key, 'left out: there is no such field', (values as Record<string, unknown>)[key]);
  }
  for (const field of shape.fields) {
    const given = givenFor(field, values);
    const { isRef, length } = field.type;
    if (given === undefined || isRef) continue;
    if (length === 0) checkItem(shape, field, given);
    else shape.requireVector(field, given);
    for (let i = 0; i < length; i++) checkItem(shape, field, (given as number[])[i]);
  }
}

export function checkItem(
  shape: Shape,
  { name, type: { kind, isFloat, length, initial, choices } }: ShapeField,
  item: unknown,
): void {
  const type = length > 0 ? 'number' : typeof initial;
  if (typeof item !== type || Number.isNaN(item)) throwBadValue(shape.name, name, `a ${type}`, item);
  if (choices?.includes(item) === false) throwBadValue(shape.name, name, `one of ${choices}`, item);
  if (type !== 'number' || isFloat) return;
  cells[kind] ??= new (ARRAY_TYPES[kind] as unknown as Int32ArrayConstructor)(1);
  const cell = cells[kind];
  cell[0] = item as number;
  if (cell[0] !== item) throwBadValue(shape.name, name, `a whole number that fits ${cell.constructor.name}`, item);
}

export function checkParts(parts: readonly unknown[]): void {
  for (const part of parts) {
    const value = (part as Partial<HasValue> | undefined)?.['~value'];
    if (!value) continue;
    if (value.leaves) checkParts(value.leaves);
    if (value.shape && value.source) checkValues(value.shape, value.source);
    // Only a draft can change.
    if (!value.isDraft) value.source = null;
  }
}

export function printingWarnings(onWarning: Settings['onWarning']): Settings['onWarning'] {
  return (code, entity, component) => {
    console.warn(`hookwright: ${code} on entity ${entity}`, JSON.stringify(component?.name) ?? '');
    onWarning?.(code, entity, component);
  };
}

type Method = (...args: never[]) => unknown;

export function makeStrict(world: World, state: WorldState): void {
  for (const target of [world, world.commands] as unknown as Record<string, Method | undefined>[]) {
    for (const name of ['spawn', 'spawnBatch', 'insert', 'insertIfNew', 'trigger']) {
      const method = target[name];
      if (!method) continue;
      target[name] = (...args: unknown[]) => {
        checkParts(args);
        return method.apply(target, args as never[]);
      };
    }
  }
  const { set, get, query } = world;
  let copies = 0;
  const guard = matchesGuard(state);
  state.guardMatches = guard;
  world.set = (entity, component, values) => {
    const definition = definitionOf(component);
    checkValues(definition, definition.requireValues(values));
    set.call(world, entity, component as never, values);
  };
  world.get = (entity, component) => {
    const copy = get.call(world, entity, component as never);
    // Freezing is quicker, but gives the engine's own error. V8 is slow to freeze what a spread made, hence the `assign`.
    const isExplained = copies++ < 1024 || Object.hasOwn(copy, '__proto__');
    return (
      isExplained ? viewOf(copy, () => throwReadOnlyCopy(component.name)) : Object.freeze(Object.assign({}, copy))
    ) as never;
  };
  world.query = (...terms) => {
    const made = query.apply(world, terms);
    if (!Object.hasOwn(made, 'matches')) guard(made, !(made as LiveQuery).tracksChanges);
    return made;
  };
}
