import type { BatchOptions } from '../api/world.js';
import { allocate, throwAsyncCallback, throwBadValue, throwReadOnlyCopy, throwStale } from '../errors.js';
import type { Run } from '../lifecycle/callback.js';
import type { Settings, WorldState } from '../lifecycle/state.js';
import type { LiveQuery } from '../query/query.js';
import type { SlotList } from '../query/slot-list.js';
import { givenFor, type Shape } from '../schema/shape.js';
import { definitionOf, type HasValue, leavesOf } from '../schema/value.js';
import { ARRAY_TYPES } from '../storage/columns.js';
import type { World } from './world.js';

// The checks of `debug: true`. They wrap one world's methods and callbacks, so other worlds pay nothing for them.

export function checkValues(shape: Shape, values: object): void {
  for (const key in values) {
    if (!Object.hasOwn(shape.schema, key))
      throwBadValue(shape.name, key, 'left out: there is no such field', (values as Record<string, unknown>)[key]);
  }
  for (const field of shape.fields) {
    const given = givenFor(field, values);
    const { kind, isRef, isFloat, length, initial, choices } = field.type;
    if (given === undefined || isRef) continue;
    for (const item of length > 0 ? Array.from(shape.requireVector(field, given)) : [given]) {
      const type = length > 0 ? 'number' : typeof initial;
      if (typeof item !== type || Number.isNaN(item)) throwBadValue(shape.name, field.name, `a ${type}`, item);
      if (choices?.includes(item) === false) throwBadValue(shape.name, field.name, `one of ${choices}`, item);
      if (type !== 'number' || isFloat) continue;
      const cell = allocate(ARRAY_TYPES[kind] as unknown as Int32ArrayConstructor, 1).fill(item as number);
      if (cell[0] !== item)
        throwBadValue(shape.name, field.name, `a whole number that fits ${cell.constructor.name}`, item);
    }
  }
}

export function checkParts(parts: unknown[]): void {
  for (const part of parts) {
    const value = (part as Partial<HasValue> | undefined)?.['~value'];
    for (const { shape, source } of value ? leavesOf(value) : []) if (shape && source) checkValues(shape, source);
  }
}

/** A view of `target` that calls `check` before each read. */
function guarded<T extends object>(target: T, check: () => void): T {
  return new Proxy(target, {
    get(_, key): unknown {
      check();
      return Reflect.get(target, key);
    },
  });
}

/** The same for an object's own keys, with `set` for each write. Unlike a proxy, it can go through `structuredClone`. */
function withAccessors(target: object, check: () => void, set: () => void = check): object {
  const view = {};
  for (const key of Object.keys(target)) {
    const get = (): unknown => {
      check();
      return Reflect.get(target, key);
    };
    Object.defineProperty(view, key, { get, set, enumerable: true });
  }
  return Object.defineProperty(view, Symbol.for('nodejs.util.inspect.custom'), { value: () => target });
}

function refusePromise(result: unknown): void {
  if (result instanceof Promise) throwAsyncCallback();
}

function isCallback(given: unknown): given is Method {
  return typeof given === 'function' && !('~value' in given);
}

function synchronous(run: Method): Method {
  return (...given) => refusePromise(run(...given));
}

/** Refuses a context that is read after its callback, and a callback that returns a promise. */
export function strictCallback(run: Run): Run {
  return (world, context: object | undefined) => {
    let running = true;
    const check = (): unknown => running || throwStale('This context', 'Copy what you need inside the callback');
    try {
      refusePromise(run(world, (context && withAccessors(context, check)) as never));
    } finally {
      running = false;
    }
  };
}

export function printingWarnings(onWarning: Settings['onWarning']): Settings['onWarning'] {
  return (code, entity, component) => {
    console.warn(`hookwright: ${code} on entity ${entity}`, JSON.stringify(component?.name) ?? '');
    onWarning?.(code, entity, component);
  };
}

type Method = (...args: never[]) => unknown;

function intercept(target: object, name: string, around: (args: unknown[], proceed: () => never) => unknown): void {
  const methods = target as Record<string, Method | undefined>;
  const method = methods[name];
  if (method) methods[name] = (...args) => around(args, () => method.apply(target, args) as never);
}

export function guardMatches(state: WorldState, query: object): void {
  intercept(query, 'matches', (_, proceed) => {
    const list: SlotList = proceed();
    for (const store of state.stores) store.checkpoint();
    const { revision } = state.clock;
    const check = (): unknown =>
      state.clock.revision === revision ||
      throwStale('The result of matches()', 'Queue structural changes from such a loop, or use `each`');
    const view = withAccessors({ slots: guarded(list.slots, check), count: list.count }, check);
    return Object.defineProperty(view, '~list', { value: () => list });
  });
}

export function makeStrict(world: World, state: WorldState): void {
  for (const name of ['spawn', 'spawnBatch', 'insert', 'insertIfNew', 'trigger']) {
    for (const target of [world, world.commands]) {
      intercept(target, name, (args, proceed) => {
        checkParts(args);
        const init = name === 'spawnBatch' && args[2];
        const fill = (init as Partial<BatchOptions> | undefined)?.fill;
        if (isCallback(init)) args[2] = synchronous(init);
        else if (isCallback(fill) && !('length' in (init as object)))
          args[2] = { ...(init as object), fill: synchronous(fill) };
        return proceed();
      });
    }
  }
  intercept(world, 'set', ([, component, values], proceed) => {
    const definition = definitionOf(component);
    checkValues(definition, definition.requireValues(values));
    return proceed();
  });
  intercept(world, 'get', ([, component], proceed) => {
    return withAccessors(
      proceed(),
      () => {},
      () => throwReadOnlyCopy(definitionOf(component).name),
    );
  });
  intercept(world, 'query', (_, proceed) => {
    const query: LiveQuery = proceed();
    if (!Object.hasOwn(query, 'matches')) guardMatches(state, query);
    return query;
  });
}
