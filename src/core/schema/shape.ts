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
}

/** The named fields of a component or an event, and the place of each in a `Value`. */
export abstract class Shape extends Branded {
  readonly id: number = 0;
  readonly fields: ShapeField[] = [];
  readonly numberCount: number = 0;
  readonly objectCount: number = 0;
  abstract readonly layout: Layout | null;

  constructor(
    readonly name: string,
    readonly schema: Schema,
  ) {
    super();
    requireName(name);
    if (typeof schema !== 'object' || schema === null) throwBadArgument(`The schema of ${name}`, 'an object', schema);
    for (const [key, type] of Object.entries<unknown>(schema)) {
      if (!(type instanceof FieldType))
        throwBadArgument(`${name}.${key}`, 'a field type such as f32 (options go after the schema)', type);
      if (key === '~value') throwBadArgument('A field name', 'any other', key);
      const isObject = type.kind >= Kind.Str;
      const at = isObject ? this.objectCount++ : this.numberCount;
      if (!isObject) this.numberCount += type.length || 1;
      this.fields.push({ name: key, type, at, inherited: key in {} });
    }
  }

  /** A new value, with defaults for the fields that `given` omits. */
  value(given?: object): Value {
    const value = allocateValue(this.numberCount, new Array(this.objectCount), this.id);
    value.shape = this;
    value.layout = this.layout;
    if (given !== undefined) value.source = this.requireValues(given);
    for (const field of this.fields) this.assign(value, field, given && givenFor(field, given));
    return value;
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
      if (type.kind === Kind.Ref && type.create === undefined && objects[objectAt + at] === undefined) {
        throwBadValue(this.name, name, 'given, since its ref has no `create`', undefined);
      }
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
