import type { Component, Part } from '../api/component.js';
import type { EventType, EventValue } from '../api/event.js';
import type { DraftValues, Schema } from '../api/fields.js';
import { allocate, throwBadArgument } from '../errors.js';
import { Kind } from './fields.js';
import type { Shape, ShapeField } from './shape.js';
import type { HasValue } from './value.js';

type Accessors = PropertyDescriptor & ThisType<HasValue>;

/**
 * A double is boxed unless the accessor is inlined, and V8 always inlines a function of at most 27 bytes of bytecode.
 * The setter is exactly that long: parameters, unlike constants, are captured with no check.
 */
function numberAccessors(at: number, fallback: number): Accessors {
  return {
    get(): number {
      return this['~value'].numbers[at];
    },
    set(given: number | undefined): void {
      this['~value'].numbers[at] = given ?? fallback;
    },
  };
}

/** The same for one draft alone. These compile to a single load or store. */
function ownNumberAccessors(numbers: Float64Array, at: number, fallback: number): Accessors {
  return {
    get: (): number => numbers[at],
    set(given: number | undefined): void {
      numbers[at] = given ?? fallback;
    },
  };
}

/** A draft's numbers start at 0. */
function accessors(shape: Shape, field: ShapeField, own: Float64Array | null): Accessors {
  const { at } = field;
  const { kind, length, initial } = field.type;
  if (length === 0 && kind < Kind.Str && kind !== Kind.Bool) {
    return own ? ownNumberAccessors(own, at, initial as number) : numberAccessors(at, initial as number);
  }
  // The view of a vec is kept after the draft's own objects, where nothing copies it.
  const view = shape.objectCount + shape.fields.indexOf(field);
  return {
    get(): unknown {
      const { numbers, objects } = this['~value'];
      return kind === Kind.Bool ? numbers[at] !== 0 : objects[length > 0 ? view : at];
    },
    set(given: unknown): void {
      shape.assign(this['~value'], field, given);
    },
  };
}

function template(shape: Shape, own: Float64Array | null): [object, PropertyDescriptorMap] {
  const described = shape.fields.map((field) => [field.name, { ...accessors(shape, field, own), enumerable: true }]);
  return [{}, Object.fromEntries(described)];
}

/** Own accessors mean a hidden class apiece, and code that meets more than four of those is slow. */
const DRAFTS_WITH_OWN_ACCESSORS = 3;

/** How many drafts a shape has had, and the prototype and accessors that the later ones share. */
const pasts = /* @__PURE__ */ new WeakMap<Shape, { drafts: number; shared?: [object, PropertyDescriptorMap] }>();

export function draftOf(shape: Shape): HasValue {
  const value = shape.value();
  const numbers = allocate(Float64Array, shape.numberCount);
  numbers.set(value.numbers.subarray(value.at, value.at + shape.numberCount));
  const past = pasts.get(shape) ?? { drafts: 0 };
  pasts.set(shape, past);
  if (past.drafts++ >= DRAFTS_WITH_OWN_ACCESSORS) past.shared ??= template(shape, null);
  const views = shape.fields.map(({ at, type }) => type.length > 0 && numbers.subarray(at, at + type.length));
  value.objects = [...value.objects, ...views];
  const made: HasValue = Object.defineProperty(Object.create(...(past.shared ?? template(shape, numbers))), '~value', {
    value,
  });
  value.numbers = numbers;
  value.at = 0;
  value.isDraft = true;
  value.source = made;
  return made;
}

/** A reusable value: set its fields, pass it, repeat. Each call copies it, and nothing allocates. */
export function draft<S extends Schema>(of: Component<S>): Part & DraftValues<S>;
export function draft<S extends Schema>(of: EventType<S>): EventValue & DraftValues<S>;
export function draft(of: unknown): unknown {
  const shape = typeof of === 'function' && (of as Partial<HasValue>)['~value']?.shape;
  if (!shape) throwBadArgument('The argument of `draft`', 'a component or an event type', of);
  return draftOf(shape);
}
