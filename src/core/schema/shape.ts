import type { Schema } from '../api/fields.js';
import { Branded, requireName, throwBadArgument, throwBadValue } from '../errors.js';
import { FieldType, isVector, Kind } from './fields.js';
import type { Layout } from './layout.js';
import { allocateValue, type HasValue, Value } from './value.js';

export interface ShapeField {
  readonly name: string;
  readonly type: FieldType;
  /** Its place among the shape's numbers or, for `str` and `ref`, among its objects. */
  readonly at: number;
  /** Whether every object inherits this name, as with `constructor`. */
  readonly inherited: boolean;
  /** Whether it is one number, which goes in as it is. */
  readonly isScalar: boolean;
  next: ShapeField | null;
}

const NO_OBJECTS: unknown[] = [];

/** The named fields of a component or an event, and the place of each in a `Value`. */
export abstract class Shape extends Branded {
  readonly id: number = 0;
  readonly fields: ShapeField[] = [];
  readonly numberCount: number = 0;
  readonly objectCount: number = 0;
  abstract readonly layout: Layout | null;
  private readonly first: ShapeField | null = null;
  /** The fields whose default is not what a new value holds already. */
  private readonly preset: ShapeField[] = [];

  constructor(
    readonly name: string,
    readonly schema: Schema,
  ) {
    super();
    requireName(name);
    if (typeof schema !== 'object' || schema === null) throwBadArgument(`The schema of ${name}`, 'an object', schema);
    let last: ShapeField | null = null;
    for (const [key, type] of Object.entries<unknown>(schema)) {
      if (!(type instanceof FieldType))
        throwBadArgument(`${name}.${key}`, 'a field type such as f32 (options go after the schema)', type);
      if (key === '~value') throwBadArgument('A field name', 'any other', key);
      const at = type.isObject ? this.objectCount++ : this.numberCount;
      const isScalar = type.isNumber && type.length === 0;
      const field: ShapeField = { name: key, type, at, inherited: key in {}, isScalar, next: null };
      if (last === null) this.first = field;
      else last.next = field;
      last = field;
      this.fields.push(field);
      if (!type.isObject) this.numberCount += type.stride;
      if ([type.initial].flat().some((item) => !Object.is(item, 0))) this.preset.push(field);
    }
  }

  /** A new value, with defaults for the fields that `given` omits. */
  value(given?: object): Value {
    const { objectCount, preset } = this;
    const value = allocateValue(this, objectCount > 0 ? new Array(objectCount) : NO_OBJECTS);
    for (let i = 0; i < preset.length; i++) this.assign(value, preset[i], undefined);
    if (given !== undefined) {
      value.source = given;
      if (this.readKeys(given, value) === false) this.readByName(given, value);
    }
    return value;
  }

  /**
   * V8 reads `given[key]` several times faster in a `for…in`, which serves while the keys are fields in the schema's
   * order. It says whether that was all: see `hasOnlyKeys`.
   */
  private readKeys(given: object, value: Value): boolean {
    let field = this.first;
    let count = 0;
    for (const key in given) {
      while (field !== null && field.name !== key) field = field.next;
      if (field === null) return false;
      const item = (given as Record<string, unknown>)[key];
      if (typeof item === 'number' && field.isScalar === true) value.numbers[(value.at + field.at) | 0] = item;
      else this.assign(value, field, item);
      field = field.next;
      count++;
    }
    return this.hasOnlyKeys(given, count);
  }

  /**
   * Whether the `count` fields that a `for…in` has met are all that `given` has. A plain object is read as spreading
   * would read it, but an instance may have getters.
   */
  hasOnlyKeys(given: object, count: number): boolean {
    return count > 0 && (count === this.fields.length || given.constructor === Object);
  }

  private readByName(given: object, value: Value): void {
    this.requireValues(given);
    for (const field of this.fields) this.assign(value, field, givenFor(field, given));
  }

  requireValues(given: unknown): object {
    if (typeof given !== 'object' || given === null) throwBadArgument(`The values of ${this.name}`, 'an object', given);
    // A draft has the fields. Another value has none, and would pass for the defaults.
    if (given instanceof Value) throwBadArgument(`The values of ${this.name}`, 'a plain object of fields', given);
    return given;
  }

  /** An omitted `ref` stays undefined, for its `create` to fill once per entity. */
  assign(value: Value, field: ShapeField, given: unknown): void {
    const { kind, length, initial } = field.type;
    const chosen = given === undefined ? initial : given;
    const at = value.at + field.at;
    try {
      if (kind >= Kind.Str) value.objects[field.at] = kind === Kind.Str ? String(chosen) : given;
      else if (length > 0) value.numbers.set(this.requireVector(field, chosen), at);
      else value.numbers[at] = kind === Kind.Bool ? +!!chosen : (chosen as number);
    } catch {
      this.refuse(field, chosen);
    }
  }

  /** For a value that JavaScript will not convert, such as a BigInt. */
  refuse({ name, type: { kind, length } }: ShapeField, given: unknown): never {
    const wanted = length > 0 ? `a list of length ${length}, of numbers` : kind === Kind.Str ? 'a string' : 'a number';
    throwBadValue(this.name, name, wanted, given);
  }

  requireVector(field: ShapeField, given: unknown): ArrayLike<number> {
    if (!isVector(given, field.type.length)) this.refuse(field, given);
    return given;
  }

  /** Refuses a `ref` that has neither a value nor a `create`. */
  requireRefs(objects: unknown[], objectAt: number): void {
    const { fields } = this;
    for (let i = 0; i < fields.length; i++) {
      const { name, type, at } = fields[i];
      type.requireGiven?.(this.name, name, objects[objectAt + at]);
    }
  }

  /** The function that users hold: it makes values, and stands for `defaults` when it is passed bare. */
  face(defaults: Value, more: object): HasValue {
    const { name, schema } = this;
    // A computed key names the function. Redefining `name` would turn it into a slow dictionary.
    const { [name]: face } = { [name]: (given?: object): unknown => (given === undefined ? face : this.value(given)) };
    // With no `prototype`, React's Fast Refresh takes it for a React component, and swaps it for a new one on each edit.
    // '~value' comes last: V8 can fold a read of it only if no other function goes on to add a property.
    return Object.defineProperty(Object.assign(face, { schema, prototype: {} }, more), '~value', {
      value: defaults,
    }) as unknown as HasValue;
  }
}

/** The parameters of a kernel or a job: fields that belong to no component. */
export class Params extends Shape {
  readonly layout = null;
}

export function givenFor(field: ShapeField, values: object): unknown {
  if (field.inherited && !Object.hasOwn(values, field.name)) return undefined;
  return (values as Record<string, unknown>)[field.name];
}
